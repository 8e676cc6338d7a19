import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useRef } from 'react';
import { variablesIn } from '#core/tasks/template';
import { read } from '../../../ui/api';
import { Button } from '../../../ui/button';
import { Field, Input, TextArea } from '../../../ui/field';
import { problemAt, useSuggested } from '../../../ui/form/inputs';
import { child, items, recordOf, type Slot } from '../../../ui/form/slot';
import { datasetApi, STALE, useDatasets } from '../../datasets/queries';
import { EndpointNeeded } from '../../settings/endpoints';
import { DatasetPicker } from './dataset';
import { Trial } from './evaluators';
import { Part } from './part';
import { type pastedIn, withModel, withPrompt, withQuestion } from './prompt-study';

type PromptProps = { prompt: string; inputs: string[]; onChange(prompt: string): void };

function Prompt({ prompt, inputs, onChange }: PromptProps): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const used = variablesIn(prompt);
  const unknown = used.find((name) => !inputs.some((column) => `${name}.`.startsWith(`${column}.`)));
  function insert(variable: string): void {
    const area = box.current as HTMLTextAreaElement;
    area.setRangeText(variable, area.selectionStart, area.selectionEnd, 'end');
    area.focus();
    onChange(area.value);
  }
  return (
    <>
      <Field
        label="Prompt"
        hint={
          used.length === 0 &&
          "With no {{variable}} it is sent as the system message, followed by the item's input."
        }
        problem={unknown && inputs.length > 0 ? `The dataset has no input {{${unknown}}}.` : undefined}
      >
        <TextArea
          ref={box}
          className="min-h-32"
          value={prompt}
          onChange={({ target }) => onChange(target.value)}
        />
      </Field>
      {inputs.length > 0 && (
        <div className="flex flex-wrap items-center gap-1.5 text-muted text-xs">
          Insert a column
          {inputs
            .map((name) => `{{${name}}}`)
            .filter((variable) => variablesIn(variable).length > 0)
            .map((variable) => (
              <Button
                key={variable}
                className="h-6! font-mono font-normal text-ink text-xs"
                onClick={() => insert(variable)}
              >
                {variable}
              </Button>
            ))}
        </div>
      )}
    </>
  );
}

type Props = { study: Slot; pasted: NonNullable<ReturnType<typeof pastedIn>> };

/** All that a study of a pasted prompt needs; the later steps then hold defaults. */
export function PastedPrompt({ study, pasted: { prompt, model, question } }: Props): ReactNode {
  const chosen = recordOf(child(study, 'dataset').value).name;
  const { name = '', version, inputs = [] } = useDatasets().data?.find((each) => each.name === chosen) ?? {};
  const sample = useQuery({
    queryKey: [...STALE, 'sample', name, version],
    queryFn: () => read(datasetApi.items.$get({ param: { name }, query: { limit: 20 } })),
    enabled: name !== '',
  });
  const unanswered = sample.data?.items.every(({ expected }) => expected === undefined);
  const models = useSuggested('model');
  const [evaluator] = items(child(study, 'evaluators')) as [Slot];
  return (
    <>
      <DatasetPicker
        study={study}
        about="Examples to try the prompt on: its inputs, and the expected answers if you have them."
      />
      <Part title="Your prompt" about="Belay keeps it as a small repository, and proposes changes to it.">
        <Prompt
          prompt={prompt}
          inputs={inputs}
          onChange={(next) => study.set(withPrompt(study.value, next))}
        />
      </Part>
      <Part title="Scoring" about="The next step has more scorers, and other kinds of judge.">
        <Field
          label="Model"
          hint="As the default endpoint in Settings names it. It also judges and proposes, unless you name others in the later steps."
          problem={problemAt(child(child(evaluator, 'task'), 'model'))}
        >
          <Input
            options={models}
            value={model}
            onChange={({ target }) => study.set(withModel(study.value, target.value))}
          />
        </Field>
        <EndpointNeeded />
        <Field
          label="Question for a judge"
          hint="Optional: a yes/no question, to which yes is good. Without one, an output must equal the expected answer."
          problem={
            unanswered && !question
              ? 'These items have no expected answers, so ask a yes/no question about each output.'
              : undefined
          }
        >
          <Input
            placeholder="Does the reply answer what was asked?"
            value={question}
            onChange={({ target }) => study.set(withQuestion(study.value, target.value))}
          />
        </Field>
        <Trial study={study} evaluator={evaluator} />
      </Part>
    </>
  );
}

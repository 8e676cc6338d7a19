import { type ReactNode, useState } from 'react';
import type { Question } from '#core/views/guide';
import { Button } from '../../../../ui/button';
import { Dialog } from '../../../../ui/dialog';
import { Field, Input, Select, TextArea } from '../../../../ui/field';
import { useSuggested } from '../../../../ui/form/inputs';
import { Disclosure } from '../../../../ui/page';
import { useDatasets } from '../../../datasets/queries';
import { Uploader } from '../../../datasets/uploader';

type Props = { answers: Record<string, string>; onAnswer(id: string, answer: string): void };
type AnswerProps = Props & { question: Question };

const ONLY_OPTIONS = ['template', 'direction', 'dataset'];
const NAME_A_MODEL = ['model', 'judge', 'proposer'];

function Answer({ question: { id, text, options, answer }, answers, onAnswer }: AnswerProps): ReactNode {
  const models = useSuggested('model') ?? [];
  const offered = NAME_A_MODEL.includes(id) ? [...options, ...models] : options;
  const [, label = text, rest = ''] = /^(.*?\?) (.+)$/s.exec(text) ?? [];
  const control = {
    name: id,
    value: answers[id] ?? answer ?? '',
    required: answer === null,
    onChange: ({ target }: { target: { value: string } }) => onAnswer(id, target.value),
  };
  if (ONLY_OPTIONS.includes(id)) {
    return (
      <Field label={text}>
        <Select {...control}>
          {answer === null && <option value="">Choose…</option>}
          {options.map((option) => (
            <option key={option}>{option}</option>
          ))}
        </Select>
      </Field>
    );
  }
  return (
    <Field label={label} hint={rest.replace('One of these', options.join(', '))}>
      {offered.length > 0 ? <Input options={offered} {...control} /> : <TextArea {...control} />}
    </Field>
  );
}

/** A dataset can be uploaded without leaving the questions. */
function DatasetAnswer({ question, ...props }: AnswerProps): ReactNode {
  const [uploading, setUploading] = useState(false);
  const options = useDatasets().data?.map(({ name }) => name) ?? question.options;
  return (
    <div className="grid grid-cols-[minmax(0,1fr)_auto] items-end gap-2">
      <Answer question={{ ...question, options }} {...props} />
      <Button onClick={() => setUploading(true)}>Upload or paste</Button>
      {uploading && (
        <Dialog
          title="New dataset"
          about="The examples, each with its right answer."
          onClose={() => setUploading(false)}
        >
          <Uploader
            onSaved={({ name }) => {
              props.onAnswer(question.id, name);
              setUploading(false);
            }}
          />
        </Dialog>
      )}
    </div>
  );
}

type QuestionsProps = Props & { questions: Question[]; asked: string[]; mending: boolean };

/** What was ever `asked` stays in view; what Belay assumed folds away until the draft needs mending. */
export function Questions({ questions, asked, mending, ...rest }: QuestionsProps): ReactNode {
  const fields = (inView: boolean): ReactNode[] =>
    questions
      .filter(({ id }) => asked.includes(id) === inView)
      .map((question) => {
        const Kind = question.id === 'dataset' ? DatasetAnswer : Answer;
        return <Kind key={question.id} question={question} {...rest} />;
      });
  const assumed = fields(false);
  return (
    <>
      {fields(true)}
      {assumed.length > 0 && (
        <Disclosure summary="Change what is assumed" open={mending}>
          <div className="grid grid-cols-1 gap-3">{assumed}</div>
        </Disclosure>
      )}
    </>
  );
}

import type { ReactNode } from 'react';
import type { Path } from '#core/study/issues';
import { DEFAULT_STOP } from '#core/study/stop';
import { Choice } from '../../../ui/field';
import { Any, Body, GRID, List } from '../../../ui/form/fields';
import { child, recordOf, type Slot } from '../../../ui/form/slot';
import { Disclosure } from '../../../ui/page';
import { PickSaved, SaveForReuse } from '../../definitions/saved';
import { TargetFields } from '../../definitions/target-fields';
import { EndpointNeeded } from '../../settings/endpoints';
import { DatasetStep } from './dataset';
import { BLANK, putAside } from './draft';
import { EvaluatorsStep } from './evaluators';
import { Part } from './part';
import { Prices } from './prices';
import { PastedPrompt } from './prompt';
import { PROMPT_STUDY, pastedIn } from './prompt-study';

export type StepProps = { study: Slot };

/** `keys` are the study's keys that the step asks for. The last step takes all that no other does. */
type Step = { id: string; label: string; keys: string[]; Fields(props: StepProps): ReactNode };

const SOURCES = [
  { value: 'git', label: 'Files in git' },
  { value: 'paste', label: 'A pasted prompt' },
];

/** The two sources make different studies, so each has its own draft, which comes back when it is picked again. */
function TargetStep({ study }: StepProps): ReactNode {
  const target = child(study, 'target');
  const pasted = pastedIn(study.value);
  function swap(): void {
    const other = putAside(study.value);
    const fits = other !== undefined && Boolean(pastedIn(other)) !== Boolean(pasted);
    study.set(fits ? other : pasted ? BLANK.study : PROMPT_STUDY);
  }
  return (
    <>
      <Part
        title="Target"
        about={
          pasted
            ? 'A prompt, improved against examples.'
            : 'The repository, and the part of it that may change.'
        }
        actions={
          !pasted && (
            <>
              <SaveForReuse kind="target" body={target.value} />
              <PickSaved kind="target" onPick={target.set} />
            </>
          )
        }
      >
        <Choice label="What to improve" options={SOURCES} value={pasted ? 'paste' : 'git'} onChange={swap} />
        {!pasted && <TargetFields slot={target} />}
      </Part>
      {pasted && <PastedPrompt study={study} pasted={pasted} />}
    </>
  );
}

function ProposerStep({ study }: StepProps): ReactNode {
  const stop = child(study, 'stop');
  const proposer = child(study, 'proposer');
  const program = child(study, 'program');
  const references = child(study, 'references');
  const asked = STEPS.flatMap(({ keys }) => keys);
  const rest = Object.keys(study.shape.properties ?? {}).filter((key) => !asked.includes(key));
  const { candidates, stall, time } = DEFAULT_STOP;
  return (
    <>
      <Part
        title="Proposer"
        about="What suggests each change: your own script or agent, a model, or a search over values."
      >
        <Body slot={proposer} />
        {recordOf(proposer.value).kind === 'model' && <EndpointNeeded />}
        {(recordOf(proposer.value).kind !== 'parameters' || program.value !== undefined) && (
          <Body slot={program} />
        )}
        <Disclosure summary="References" open={references.value !== undefined}>
          <p className="mb-2 text-muted text-xs">
            Read-only documents for the proposer, such as a prompting guide.
          </p>
          <List slot={references} />
        </Disclosure>
      </Part>
      <Part
        title="Budget"
        about={`The first rule that is met ends the climb. With none, that is ${candidates} candidates, ${stall} without a keep, or ${time}, and no cap on dollars.`}
      >
        <Body slot={stop} />
        {recordOf(stop.value).usd !== undefined && <Prices draft={study} />}
      </Part>
      <Part title="Study" about="All optional.">
        <div className={GRID}>
          {rest.map((key) => (
            <Any key={key} slot={child(study, key)} />
          ))}
        </div>
      </Part>
    </>
  );
}

export const STEPS: Step[] = [
  { id: 'target', label: 'Target', keys: ['target'], Fields: TargetStep },
  { id: 'dataset', label: 'Dataset', keys: ['dataset'], Fields: DatasetStep },
  {
    id: 'evaluators',
    label: 'Evaluators',
    keys: ['evaluators', 'objective', 'limits', 'checks', 'sandbox'],
    Fields: EvaluatorsStep,
  },
  {
    id: 'proposer',
    label: 'Proposer and budget',
    keys: ['proposer', 'program', 'references', 'stop'],
    Fields: ProposerStep,
  },
];

/** The step that asks for a place in the draft. For a pasted prompt, the first also asks for its dataset and model. */
export function stepOf(path: Path, draft: unknown): Step | undefined {
  if (pastedIn(draft) && ['dataset', 'evaluators.0.task.model'].includes(path.join('.'))) return STEPS[0];
  return STEPS.find(({ keys }) => keys.includes(String(path[0]))) ?? STEPS.at(-1);
}

import { Play } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { isTimeMetric } from '#core/formats/metrics';
import { passes } from '#core/scorers/grades';
import { ERRANDS } from '#core/views/errand';
import { api, read, useAction } from '../../../ui/api';
import { Button, buttonClass } from '../../../ui/button';
import { score } from '../../../ui/figures';
import { Any, Body, Either, List } from '../../../ui/form/fields';
import { Suggest } from '../../../ui/form/inputs';
import { child, listIn, problemsOf, recordOf, type Slot } from '../../../ui/form/slot';
import { inFormWords } from '../../../ui/form/wording';
import { Log } from '../../../ui/log';
import { CARD, Disclosure } from '../../../ui/page';
import { SelectLink } from '../../../ui/selection';
import { Failed, Notice } from '../../../ui/states';
import { PickSaved, SaveForReuse } from '../../definitions/saved';
import { EndpointNeeded } from '../../settings/endpoints';
import { ItemRows } from '../[id]/items/rows';
import { pricesIn } from './models';
import { Part } from './part';
import { lacksDataset } from './problems';

type TrialProps = { study: Slot; evaluator: Slot; onFound?(metrics: string[]): void };

/** Runs one evaluator on the baseline. A click on a metric that it found makes that the objective. */
export function Trial({ study, evaluator, onFound }: TrialProps): ReactNode {
  const objective = child(study, 'objective');
  const { metric, goal } = recordOf(objective.value);
  const onItems = recordOf(evaluator.value).kind === 'dataset';
  const [leaving] = useState(() => new AbortController());
  useEffect(() => () => leaving.abort(), [leaving]);
  const trial = useAction(async () => {
    const { target, sandbox, dataset } = recordOf(study.value);
    if (onItems && !dataset) throw new Error('Choose a dataset first: this evaluator runs on its items.');
    const input = { target, sandbox, evaluator: evaluator.value, dataset: onItems ? dataset : undefined };
    const problems = problemsOf(ERRANDS.try.input, input);
    if (problems.length > 0) throw new Error(problems.map(inFormWords).join('\n'));
    const result = await read(
      api.try.$post({ json: ERRANDS.try.input.parse(input) }, { init: { signal: leaving.signal } }),
    );
    onFound?.(Object.keys(result.metrics));
    return result;
  });
  const { metrics = {}, failure, log, items } = trial.data ?? {};
  function likelyGoal(name: string): unknown {
    if (isTimeMetric(name)) return 'minimize';
    if (name === metric) return goal;
    const isMark = items?.[0]?.grades.some((grade) => grade.metric === name && grade.passed !== null);
    return isMark ? 'maximize' : undefined;
  }
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <Button icon={Play} busy={trial.isPending} onClick={() => trial.mutate()}>
          Try it
        </Button>
        <SaveForReuse kind="evaluator" body={evaluator.value} />
        {trial.isPending && (
          <span role="status" className="text-muted text-xs">
            {onItems ? 'Running a few fit items…' : 'Running setup and the evaluator on the baseline…'}
          </span>
        )}
      </div>
      <Failed error={trial.error} />
      {failure && (
        <Notice tone="bad" title="The run failed">
          {failure}
        </Notice>
      )}
      {trial.data && !failure && (
        <div className="flex flex-wrap items-center gap-1.5">
          <span className="w-full text-muted text-xs">Pick a metric to make it the objective.</span>
          {Object.entries(metrics).map(([name, value]) => (
            <Button
              key={name}
              aria-pressed={name === metric}
              className="max-w-full aria-pressed:border-accent aria-pressed:bg-accent-soft"
              onClick={() => objective.set({ metric: name, goal: likelyGoal(name) })}
            >
              <span className="truncate">{name}</span>{' '}
              <span className="font-normal text-muted tabular-nums">{score(value)}</span>
            </Button>
          ))}
        </div>
      )}
      {items && items.length > 0 && (
        <div className={CARD}>
          <ItemRows
            after="Output"
            rows={items.map(({ input, expected, ...outcome }, at) => ({
              item: { id: String(at), input, expected },
              result: { ...outcome, passed: passes(outcome.grades, [String(metric)]) },
            }))}
          />
        </div>
      )}
      {log !== undefined && (log !== '' || !items) && (
        <Disclosure summary="Output" open={Boolean(failure)}>
          <Log label="Output of the run" text={log} follow />
        </Disclosure>
      )}
    </>
  );
}

export function EvaluatorsStep({ study }: { study: Slot }): ReactNode {
  const [metric, setMetric] = useState<string[]>([]);
  const found = (names: string[]): void => setMetric((known) => [...new Set([...known, ...names])]);
  const evaluators = child(study, 'evaluators');
  const objective = child(study, 'objective');
  const filledIn = listIn(evaluators.value).filter((each) => Object.keys(recordOf(each)).length > 1);
  return (
    <Suggest values={{ metric }}>
      <Part
        title="Evaluators"
        about="What measures a candidate. Each runs in the sandbox, from the root of the checkout."
      >
        <List
          slot={evaluators}
          footer={(evaluator) => <Trial {...{ study, evaluator }} onFound={found} />}
          actions={<PickSaved kind="evaluator" onPick={(body) => evaluators.set([...filledIn, body])} />}
        />
        {lacksDataset(study.value) && (
          <Notice
            tone="warn"
            action={
              <SelectLink to={{ step: 'dataset' }} className={buttonClass()}>
                Choose one
              </SelectLink>
            }
          >
            This evaluator runs on the items of a dataset, and the study has none.
          </Notice>
        )}
        {pricesIn(evaluators.value).size > 0 && <EndpointNeeded />}
      </Part>
      <Part title="Objective" about="The one number to improve.">
        <Either slot={objective} keys={['metric', 'weights']}>
          <Any slot={child(objective, 'goal')} />
        </Either>
      </Part>
      <Part
        title="Checks and limits"
        about="A candidate that fails a check, or takes another metric past a limit, is discarded."
      >
        <List slot={child(study, 'checks')} />
        <List slot={child(study, 'limits')} />
      </Part>
      <Part
        title="Sandbox"
        about="Commands see the checkout and the toolchains, with no network and no home folder."
      >
        <Disclosure summary="Open up more for every command">
          <Body slot={child(study, 'sandbox')} />
        </Disclosure>
      </Part>
    </Suggest>
  );
}

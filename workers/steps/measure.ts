import { sum } from 'simple-statistics';
import type { Changes, Failure, Run, StepResult } from '#core/search/types';
import { checkName, evaluatorName } from '#core/study/evaluator';
import { scoreRun } from '#core/study/scoring';
import { isExclusive } from '#core/study/search-config';
import { finishMeasuring } from '#store/studies/results';
import { evaluatorFor } from '../evaluators/choose';
import { commandEvaluator } from '../evaluators/command';
import type { Evaluation } from '../evaluators/types';
import type { StepContext } from './context';
import { checkDownstream } from './downstream';
import { itemRun, logForProposer, scoreItems } from './items';
import { type MeasureStep, type Measuring, openMeasuring } from './measuring';
import { vet } from './vet';

type RunResult = Extract<StepResult, { kind: 'measure' }>['runs'][number];

/** Carries out a step's checks and runs in order, on this worker, under the machine's lease. */
export async function measure(context: StepContext, step: MeasureStep): Promise<void> {
  const { store, lease, claim, signal, study } = context;
  const measuring = await openMeasuring(context, step);
  const checks: (Failure | null)[] = [];
  const runs: RunResult[] = [];
  async function work(): Promise<void> {
    for (const changes of step.check ?? []) checks.push(await check(measuring, changes));
    for (const [index, run] of step.runs.entries()) runs.push(await evaluate(measuring, run, index));
  }
  const runsNothing = !step.check && step.runs.length === 0;
  await (study.items || runsNothing
    ? work()
    : lease.hold(isExclusive(study.spec) && step.runs.length > 0, signal, work));
  const flags =
    step.vet && !checks.some(Boolean) ? await vet(store.db, study, measuring.target.workspace, step.vet) : [];
  if (step.vet) measuring.find(step.vet.tree, { flags });
  const flagged = flags.length > 0;
  const findings = { ...measuring.findings, usd: measuring.runner.usd };
  await finishMeasuring(store, claim, step, { kind: 'measure', runs, checks, flagged }, findings);
}

async function check(measuring: Measuring, changes: Changes): Promise<Failure | null> {
  const { study, ready, record, fail, noticeNetwork } = measuring;
  const tree = await ready(changes);
  if ('kind' in tree) return tree;
  for (const definition of study.spec.checks ?? []) {
    const name = checkName(definition);
    const { failure, log } = await record(
      { name, definition, evaluator: commandEvaluator(definition) },
      { tree, changes },
    );
    noticeNetwork(log);
    if (failure) return fail(changes, { kind: 'check', reason: `the check \`${name}\` ${failure}` }, log);
  }
  return checkDownstream(measuring, changes, tree);
}

async function evaluate(measuring: Measuring, run: Run, index: number): Promise<RunResult> {
  const { study, runner, ready, record, fail, find, noticeNetwork } = measuring;
  const { spec } = study;
  const changes = run.tree;
  const tree = await ready(changes);
  if ('kind' in tree) return { failure: tree, evaluations: 0 };
  const usdBefore = runner.usd;
  const outcomes: Evaluation[] = [];
  const evaluations = (): number => sum(outcomes.map((outcome) => outcome.evaluations ?? 1));
  const crash = (reason: string): RunResult => ({
    failure: fail(changes, { kind: 'crash', reason }, logForProposer(measuring, run, outcomes)),
    evaluations: evaluations(),
  });

  for (const definition of spec.evaluators) {
    const name = evaluatorName(definition);
    const dataset = definition.kind === 'dataset' ? await itemRun(measuring, run) : undefined;
    const outcome = await record(
      { name, definition, evaluator: evaluatorFor(definition) },
      { tree, changes, index, dataset },
    );
    outcomes.push(outcome);
    noticeNetwork(outcome.log);
    if (outcome.failure) return crash(`\`${name}\` ${outcome.failure}`);
  }

  const scored = run.items
    ? await scoreItems(measuring, { ...run.items, index, changes, tree }, outcomes)
    : scoreRun(
        spec,
        outcomes.map(({ metrics }) => metrics),
      );
  if ('problem' in scored) return crash(scored.problem);
  if (!run.items) find(changes, { metrics: scored.metrics });
  return {
    ...scored,
    evaluations: evaluations(),
    ms: sum(outcomes.map(({ ms }) => ms)),
    usd: runner.usd - usdBefore,
  };
}

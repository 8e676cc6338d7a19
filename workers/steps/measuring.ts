import type { Flag } from '#core/flags/flag';
import { tail } from '#core/format';
import { sameTree } from '#core/search/state';
import type { Changes, Failure, Step } from '#core/search/types';
import type { Metrics } from '#core/study/objective';
import { isExclusive } from '#core/study/search-config';
import type { Findings } from '#store/studies/results';
import { leasing, type Runner } from '../runner';
import { networkErrorIn } from '../workspace/sandbox/sandbox';
import type { Tree } from '../workspace/types';
import { conflictReason, openStep, type StepContext, type Target } from './context';
import { candidateOf, openRecorder, type Recorder } from './recorder';

export type MeasureStep = Extract<Step, { kind: 'measure' }>;

/** What the checks and runs of one step share. */
export type Measuring = StepContext & {
  step: MeasureStep;
  target: Target;
  runner: Runner;
  findings: Findings;
  record: Recorder;
  /** A tree that is built and set up, or why it has failed in this step. */
  ready(changes: Changes): Promise<Tree | Failure>;
  /** Ends a tree's part in this step. A proposer may be shown the log. */
  fail(changes: Changes, failure: Failure, log: string): Failure;
  /** Notes something of a tree, if it is the one that this step is about. */
  find(changes: Changes, finding: { metrics: Metrics } | { failureLog: string } | { flags: Flag[] }): void;
  noticeNetwork(log: string): void;
};

/** With a dataset, each command takes the machine's lease for itself, so that model calls wait for nothing. */
export async function openMeasuring(context: StepContext, step: MeasureStep): Promise<Measuring> {
  const { lease, signal, onOutput, study } = context;
  const { runner: bare, ...target } = await openStep(context);
  const runner = study.items ? leasing(bare, lease, isExclusive(study.spec)) : bare;
  const findings: Findings = { candidates: new Map(), timings: {}, notes: [] };
  const trees = new Map<string, Tree | Failure>();
  // It is built while the step waits for the machine.
  const first = step.check?.[0] ?? step.runs[0]?.tree;
  const firstTree = first && target.tree(first);
  firstTree?.catch(() => {});

  const find: Measuring['find'] = (changes, finding) => {
    const number = candidateOf(step, changes);
    if (number !== null && number === (step.phase === 'preflight' ? 0 : step.candidate))
      findings.candidates.set(number, { ...findings.candidates.get(number), ...finding });
  };

  const fail: Measuring['fail'] = (changes, failure, log) => {
    trees.set(String(changes), failure);
    find(changes, { failureLog: tail(log, 4000) });
    return failure;
  };

  async function ready(changes: Changes): Promise<Tree | Failure> {
    const known = trees.get(String(changes));
    if (known) return known;
    const tree = await (firstTree && sameTree(changes, first) ? firstTree : target.tree(changes));
    if ('conflict' in tree)
      return fail(changes, { kind: 'conflict', reason: conflictReason(changes, tree) }, '');
    const setUp = (): ReturnType<Target['workspace']['prepare']> =>
      target.workspace.prepare(tree, { signal, onOutput });
    const setup = await (study.items && study.spec.target.setup ? lease.hold(false, signal, setUp) : setUp());
    if (setup?.failure)
      return fail(changes, { kind: 'crash', reason: `setup ${setup.failure}` }, setup.output);
    trees.set(String(changes), tree);
    return tree;
  }

  function noticeNetwork(log: string): void {
    const line = step.phase === 'preflight' && findings.notes.length === 0 ? networkErrorIn(log) : null;
    if (!line) return;
    findings.notes.push({
      kind: 'network',
      message: `The baseline's output shows a network error ("${line}"). The sandbox has no network: open what it needs with \`sandbox.hosts\`, \`ports\` or \`services\`.`,
    });
  }

  const record = await openRecorder(context, step, runner, findings.timings);
  return { ...context, step, target, runner, findings, record, ready, fail, find, noticeNetwork };
}

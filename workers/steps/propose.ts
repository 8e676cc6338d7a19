import type { Proposed, Step } from '#core/search/types';
import type { Brief } from '#core/study/brief';
import { describeCheck, describeEvaluator } from '#core/study/evaluator';
import { weightsOf } from '#core/study/objective';
import { stopRules } from '#core/study/stop';
import { historyFor, trialsOf } from '#store/studies/history';
import { type CandidateRecord, finishProposal, NOT_PROPOSED } from '#store/studies/results';
import { commandProposer } from '../proposers/command';
import { externalProposer } from '../proposers/external';
import { modelProposer } from '../proposers/model';
import { parametersProposer } from '../proposers/parameters';
import type { Proposer } from '../proposers/types';
import type { Runner } from '../runner';
import type { Tree } from '../workspace/types';
import { conflictReason, openStep, type StepContext } from './context';
import { type Exchanges, openExchanges } from './exchanges';
import { lessonsFrom } from './failures';
import { objection, shownDiff } from './guarding';

type ProposeStep = Extract<Step, { kind: 'propose' }>;

/** From brief to a candidate that is ready to measure, or already turned down. */
export async function propose(context: StepContext, step: ProposeStep): Promise<void> {
  const { store, claim, study, signal } = context;
  const started = performance.now();
  const { workspace, runner, tree } = await openStep(context);
  const exchanges = openExchanges(context, runner);
  async function finish(proposed: Proposed, record: CandidateRecord | null): Promise<void> {
    await exchanges.stored();
    const cost = { ms: performance.now() - started, usd: runner.usd };
    return finishProposal(store, claim, step, { kind: 'propose', proposed, ...cost }, record);
  }

  const [parent, outline] = await Promise.all([tree(step.parent), briefFor(context, step)]);
  if ('conflict' in parent) {
    return finish(
      { outcome: 'unusable', verdict: 'discard', reason: conflictReason(step.parent, parent) },
      NOT_PROPOSED,
    );
  }

  const { shown, ...lessons } = await lessonsFrom(context, parent, step.failures);
  const brief: Brief = { ...outline, ...lessons };
  const proposal = await proposerFor(context, runner, exchanges)({ brief, parent, workspace, signal });
  if (proposal.outcome === 'waiting') return;
  if (proposal.outcome === 'exhausted') return finish(proposal, null);
  const exchange = {
    hypothesis: proposal.hypothesis,
    brief: proposal.prompt ?? '',
    reply: proposal.reply ?? '',
    programVersion: proposal.programVersion ?? brief.programVersion,
  };
  if (proposal.outcome === 'unusable') {
    const { outcome, verdict, reason } = proposal;
    return finish({ outcome, verdict, reason }, { ...exchange, change: [] });
  }

  const { change, values } = proposal;
  const child = (await workspace.tree([parent.change, change])) as Tree;
  const { diff, added, removed } = await shownDiff(workspace, change);
  const reason = await objection(study, workspace, change);
  await finish(
    reason
      ? { outcome: 'unusable', verdict: 'discard', reason }
      : { outcome: 'change', growth: added - removed, shown },
    { ...exchange, change, values, treeHash: child.hash, diff, added, removed },
  );
}

async function briefFor(
  { store, study, claim }: StepContext,
  step: ProposeStep,
): Promise<Omit<Brief, 'failures'>> {
  const { spec, progress } = study;
  return {
    ...(await historyFor(store.db, study, step, claim.attempt === 1 && !step.repair)),
    candidate: step.candidate,
    candidates: stopRules(spec.stop).candidates,
    program: spec.program?.text ?? '',
    programVersion: study.programVersion,
    objective: { weights: weightsOf(spec.objective), goal: spec.objective.goal, limits: spec.limits ?? [] },
    edit: spec.target.edit,
    evaluators: spec.evaluators.map(describeEvaluator),
    checks: (spec.checks ?? []).map(describeCheck),
    baseline: progress.baseline,
    noise: progress.noise,
    sibling: step.sibling,
    references: spec.references,
  };
}

function proposerFor(context: StepContext, runner: Runner, exchanges: Exchanges): Proposer {
  const { store, lease, claim, signal } = context;
  const { id: studyId, spec } = context.study;
  const { proposer } = spec;
  switch (proposer.kind) {
    case 'command':
      return (assignment) => lease.hold(false, signal, () => commandProposer(proposer, runner)(assignment));
    case 'parameters': {
      const { goal } = spec.objective;
      return parametersProposer({
        ...proposer,
        goal,
        seed: spec.seed ?? 0,
        trials: () => trialsOf(store.db, studyId, goal),
      });
    }
    case 'external':
      return externalProposer(store, claim);
    case 'model':
      return modelProposer({
        spec: proposer,
        chat: (turn, messages) => exchanges.chat(proposer, turn, messages),
      });
  }
}

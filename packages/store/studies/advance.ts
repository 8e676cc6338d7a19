import { fold, type SearchState } from '#core/search/search';
import type { Failure, Fold, SearchEvent } from '#core/search/types';
import { searchConfig } from '#core/study/search-config';
import { announce } from '../events';
import { advanceComparison } from '../promotions/comparison';
import { noteEdges } from './tuning';
import type { Turn } from './turn';

/** Folds an event into the search, and writes the verdicts and the steps that follow from it. */
export async function advance(turn: Turn, event: SearchEvent): Promise<void> {
  const { tx, study } = turn;
  if (study.comparison) return advanceComparison(turn, study.comparison, event);
  const studyId = study.id;
  const next = fold(searchConfig(study.spec, study.items?.counts), study.search, event, {
    ms: study.runningMs,
    usd: study.usd,
  });

  if (next.cancel.length > 0) {
    await tx.step.deleteMany({ where: { studyId, number: { in: next.cancel } } });
    await announce(tx, { kind: 'cancel', id: studyId });
  }
  for (const { id, step } of next.steps) turn.addStep(id, step);
  for (const { candidate, ...judgement } of next.judgements) turn.setCandidate(candidate, judgement);
  for (const { candidate, ...pricing } of next.pricings) turn.setCandidate(candidate, { pricing });
  if (study.progress.phase === 'preflight') turn.setCandidate(0, { score: next.progress.baseline });

  if (next.progress.stopReason && !study.progress.stopReason) await endWaiting(turn);

  turn.set({ search: next.state, progress: next.progress, heldUsd: next.progress.heldUsd ?? 0 });
  await settleStatus(turn, next);
}

/** Once the climb is over, a step that was set aside for an external proposer runs again, to give up. */
async function endWaiting({ tx, study, queue }: Turn): Promise<void> {
  const steps = await tx.step.updateManyAndReturn({
    where: { studyId: study.id, offer: { isNot: null } },
    data: { notBefore: new Date(0) },
    select: { number: true },
  });
  queue.push(...steps.map((step) => step.number));
}

async function settleStatus(turn: Turn, { progress, state }: Fold<SearchState>): Promise<void> {
  const { tx, study, set, save } = turn;
  const [asked] = state.pending.length === 0 ? (progress.waiting ?? []) : [];
  if (progress.refusal) {
    await save();
    const baseline = await tx.candidate.findFirst({ where: { studyId: study.id, number: 0 } });
    const log = baseline?.failureLog ?? undefined;
    set({ status: 'failed', halt: { kind: 'refused', message: refusalMessage(progress.refusal), log } });
  } else if (progress.done) {
    await noteEdges(turn);
    set({ status: 'finished', halt: null });
  } else if (study.status === 'finished') {
    set({ status: 'running' });
  } else if (study.hold && progress.phase !== 'preflight') {
    set({
      status: 'paused',
      hold: false,
      halt: { kind: 'ready', message: 'Preflight passed. Ready to start.' },
    });
  } else if (asked && (study.status === 'running' || study.halt?.kind === 'review')) {
    const question = study.spec.review === 'keep' ? 'may stay' : 'may run';
    const message = `Waiting for a person to say whether #${asked} ${question}. Answer on the Review screen, or read it with \`belay review ${study.id} ${asked}\` and run that again with \`approve\` or \`reject\`.`;
    set({ status: 'paused', halt: { kind: 'review', message } });
  } else if (study.halt?.kind === 'review') {
    set({ status: 'running', halt: null, archived: false });
  }
}

function refusalMessage({ kind, reason }: Failure): string {
  return kind === 'check'
    ? `The baseline must pass its checks and limits, but ${reason}. Mend and commit that first; to climb from failing checks, score them with an evaluator of kind \`checks\`.`
    : `The baseline must run and give the objective's metrics, but ${reason}. Mend the command, its setup or the objective.`;
}

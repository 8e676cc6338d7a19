// How a study that only measures moves on. Its steps are the search's own, and so are their guarantees.
import { mean } from 'simple-statistics';
import { Refusal } from '#core/errors';
import { count } from '#core/format';
import { type Comparison, planComparison } from '#core/promotion/comparison';
import type { Reading } from '#core/promotion/duel';
import { criteriaOf } from '#core/promotion/slices';
import { outcomeOf } from '#core/search/steps';
import type { Final, SearchEvent } from '#core/search/types';
import { meanInterval } from '#core/statistics/estimate';
import { pairedInterval } from '#core/statistics/paired';
import type { Metrics } from '#core/study/objective';
import type { Grade } from '#core/views/items';
import type { Transaction } from '../database';
import { announce } from '../events';
import type { Store } from '../store';
import type { CandidateRecord } from '../studies/results';
import type { StudyRow } from '../studies/rows';
import { transition } from '../studies/transition';
import type { Turn } from '../studies/turn';

export function storeEntrants(
  store: Store,
  studyId: string,
  records: Omit<CandidateRecord, 'brief' | 'reply'>[],
): Promise<void> {
  return transition(store, studyId, async ({ tx, study: { base, revision } }) => {
    if (base) return;
    await tx.candidate.deleteMany({ where: { studyId } });
    await tx.candidate.createMany({
      data: records.map((record, at) => ({ ...record, studyId, revision, number: at + 1, parent: [] })),
    });
  });
}

/** A candidate's readings by item or pair, in order. A crash leaves fewer than the baseline has. */
export async function readingsOf(db: Transaction, study: StudyRow, candidate: number): Promise<Reading[]> {
  const { id: studyId, spec, comparison } = study;
  const checks = spec.evaluators.flatMap((each) =>
    each.kind === 'checks' ? each.checks.map(({ name }) => name) : [],
  );
  const checksIn = (metrics: Metrics): Metrics =>
    Object.fromEntries(Object.entries(metrics).filter(([name]) => checks.includes(name)));
  if (!study.items) {
    return (comparison?.runs ?? [])
      .filter((run) => run.candidate === candidate)
      .sort((a, b) => a.step - b.step)
      .map(({ score, metrics }) => ({ score, metrics, criteria: checksIn(metrics) }));
  }
  const rows = await db.$queryRaw<{ score: number; metrics: Metrics; grades: Grade[] }[]>`
    SELECT DISTINCT ON (position) score, metrics, grades FROM "ItemResult" result
    WHERE "studyId" = ${studyId} AND (step, run) IN (
      SELECT step, run FROM "Measurement"
      WHERE "studyId" = ${studyId} AND tree = ${candidate === 0 ? [] : [candidate]}::int[])
    ORDER BY position, id`;
  return rows.map(({ grades, ...row }) => ({
    ...row,
    criteria: { ...checksIn(row.metrics), ...criteriaOf(grades) },
  }));
}

export function basisOf(counts: { test: number } | undefined, size: number): string {
  if (!counts) return `${count(size, 'fresh pair')} of runs`;
  return counts.test > 0 ? count(size, 'test item') : `${count(size, 'case')}, no holdout`;
}

function finalOf({ spec, items }: StudyRow, before: number[], after: number[]): Final {
  const [worse, better] = spec.objective.goal === 'maximize' ? [before, after] : [after, before];
  const gains = better.map((score, at) => score - (worse[at] ?? score));
  const interval = items ? pairedInterval(worse, better) : meanInterval(gains);
  return {
    ...{ baseline: mean(before), score: mean(after), gain: mean(gains), interval },
    confirmed: interval[0] > 0,
    basis: basisOf(items?.counts, gains.length),
  };
}

/** Outside a promotion there is one entrant, and it becomes the study's patch. */
async function conclude(turn: Turn, { entrants, failures }: Comparison): Promise<void> {
  const { tx, study } = turn;
  const scoresOf = async (number: number): Promise<number[]> =>
    (await readingsOf(tx, study, number)).map(({ score }) => score);
  const before = await scoresOf(0);
  const progress = { ...study.progress, done: true, baseline: mean(before) };
  turn.setCandidate(0, { score: progress.baseline });
  for (let number = 1; number <= entrants.length; number++) {
    const failure = failures[number];
    if (failure) {
      const verdict = failure.kind === 'crash' ? 'crash' : 'discard';
      turn.setCandidate(number, { verdict, reason: `It failed here: ${failure.reason}.` });
      continue;
    }
    const final = finalOf(study, before, await scoresOf(number));
    const reason = `Measured as given, on ${final.basis}.`;
    turn.setCandidate(number, { verdict: 'keep', score: final.score, reason });
    if (!study.promotionId) Object.assign(progress, { final, patch: [number] });
  }
  turn.set({ status: 'finished', halt: null, progress });
}

export async function advanceComparison(
  turn: Turn,
  comparison: Comparison,
  event: SearchEvent,
): Promise<void> {
  const { tx, study, set } = turn;
  const studyId = study.id;
  if (event.kind === 'start') {
    const steps = planComparison(comparison, study.items?.counts);
    for (const [at, step] of steps.entries()) turn.addStep(at + 1, step);
    return set({ progress: { ...study.progress, phase: 'confirm' } });
  }
  if (event.kind !== 'result' || event.step.kind !== 'measure' || event.result.kind !== 'measure')
    throw new Refusal('This study only measures changes from others. Review them where they were made.');

  const { observed, failures } = outcomeOf(event.step, event.result);
  for (const { tree, ...failure } of failures) comparison.failures[tree[0] ?? 0] ??= failure;
  for (const { tree, score, metrics } of study.items ? [] : observed)
    comparison.runs.push({ candidate: tree[0] ?? 0, step: event.id, score, metrics });
  const evaluations = event.result.runs.reduce(
    (sum, run) => sum + run.evaluations,
    study.progress.evaluations,
  );
  set({ comparison, progress: { ...study.progress, evaluations } });

  const broken = comparison.failures[0];
  if (broken) {
    await tx.step.deleteMany({ where: { studyId } });
    await announce(tx, { kind: 'cancel', id: studyId });
    set({
      status: 'failed',
      halt: { kind: 'refused', message: `The baseline must run, but ${broken.reason}.` },
    });
  } else if ((await tx.step.count({ where: { studyId } })) === 0) {
    await conclude(turn, comparison);
  }
}

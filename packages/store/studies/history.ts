// What proposers are told of a study's past. Every query here is bounded, however long the study.
import type { Flag } from '#core/flags/flag';
import { head } from '#core/format';
import type { NumberedTrial } from '#core/parameters/trial';
import { sameTree } from '#core/search/state';
import type { Changes, Step } from '#core/search/types';
import type { Attempt, Brief } from '#core/study/brief';
import type { Goal, Metrics } from '#core/study/objective';
import type { Change } from '#core/tree/change';
import { originOf } from '#core/tree/versions';
import type { Selection } from '#core/views/candidate';
import { isWithheld } from '#core/views/review';
import type { Database, Transaction } from '../database';
import { type Candidate, Prisma, type Review } from '../generated/client';
import { asJson } from '../json-rows';
import { prepared } from '../sql';
import { withIdea } from '../steering/ideas';
import { notesFor } from '../steering/notes';
import type { StudyRow } from './rows';

const LATEST_ATTEMPTS = 30;
const LATEST_KEEPS = 15;
const LATEST_REVIEWS = 50;
const LATEST_TRIALS = 200;
const BEST_TRIALS = 50;

/** `settled` is false while a repair may still replace the change. */
export async function changesOf(
  db: Database,
  studyId: string,
  changes: Changes,
): Promise<{ change: Change; parent: Changes; settled: boolean }[]> {
  const rows = await db.$direct<Pick<Candidate, 'number' | 'change' | 'parent' | 'verdict'>>(prepared`
    SELECT number, change, to_json(parent) AS parent, verdict FROM "Candidate" WHERE "studyId" = ${studyId} AND number = ANY(${changes})`);
  const byNumber = new Map(rows.map((row) => [row.number, row]));
  return changes.map((number) => {
    const row = byNumber.get(number);
    if (!row) throw new Error(`Candidate ${number} is missing from study ${studyId}.`);
    return { change: row.change as Change, parent: row.parent, settled: row.verdict !== null || number < 0 };
  });
}

export type History = Pick<
  Brief,
  'history' | 'omitted' | 'parent' | 'lastFailure' | 'repair' | 'rejections' | 'notes' | 'idea'
>;

/** A candidate's figures describe its own tree, which a review may have taken apart since. */
function measuredAs({ number, parent }: { number: number; parent: Changes }, tree: Changes): boolean {
  return sameTree(number === 0 ? [] : [...parent, number], tree);
}

/** What flags are judged on. A parent that was never measured as it stands gives way to the baseline. */
export async function evidenceFor(
  db: Database,
  studyId: string,
  tree: Changes,
): Promise<{ change: Change } & Record<'baseline' | 'parent' | 'candidate', Metrics>> {
  const rows = await db.$direct<Pick<Candidate, 'number' | 'parent' | 'change' | 'metrics'>>(prepared`
    SELECT number, to_json(parent) AS parent, change, metrics FROM "Candidate"
    WHERE "studyId" = ${studyId} AND number = ANY(${[0, ...tree.slice(-2)]})`);
  const own = rows.find(({ number }) => number === tree.at(-1));
  const baseline = rows.find(({ number }) => number === 0);
  const parent = rows.find((row) => row.number >= 0 && measuredAs(row, tree.slice(0, -1))) ?? baseline;
  const metricsOf = (row: typeof own): Metrics => (row?.metrics ?? {}) as Metrics;
  return {
    change: own?.change as Change,
    baseline: metricsOf(baseline),
    parent: metricsOf(parent),
    candidate: metricsOf(own),
  };
}

type Reviewed = Review & { hypothesis: string };

/** The latest decisions that turned a change down in whole or in part, and still stand. */
function rejectionsIn(reviews: Reviewed[]): Brief['rejections'] {
  return reviews
    .filter((review) => review === reviews.find(({ number }) => number === review.number))
    .filter(({ decision, selection }) => decision === 'reject' || (selection as Selection | null))
    .map(({ number, decision, comment, hypothesis }) => ({
      number,
      hypothesis: head(hypothesis, 300),
      whole: decision === 'reject',
      comment: head(comment, 2000),
    }));
}

export async function historyFor(
  db: Database,
  study: StudyRow,
  { candidate, parent, repair, conflict }: Omit<Extract<Step, { kind: 'propose' }>, 'kind'>,
  takesIdea = false,
): Promise<History> {
  const studyId = study.id;
  const parentNumber = parent.at(-1) ?? 0;
  const latest = Array.from({ length: 2 * LATEST_ATTEMPTS }, (_, at) => candidate - LATEST_ATTEMPTS + at);
  const numbers = [parentNumber, ...parent.slice(-LATEST_KEEPS), ...latest.filter((number) => number > 0)];
  // A parent is as long as the line of keeps, so only the one that is needed is read.
  const [past] = await db.$direct<{
    rows: Candidate[];
    reviews: Reviewed[];
    notes: Brief['notes'];
    idea: string | null;
  }>(prepared`${withIdea(studyId, candidate, takesIdea)}
    SELECT (SELECT text FROM idea LIMIT 1) AS idea,
    ${asJson(Prisma.sql`SELECT number, hypothesis, verdict, reason, score, decision, flags, "failureLog",
        CASE WHEN number = ${parentNumber} THEN parent END AS parent,
        CASE WHEN number = ${parentNumber} THEN metrics END AS metrics
      FROM "Candidate" WHERE "studyId" = ${studyId} AND number = ANY(${numbers}) ORDER BY number`)} AS rows,
    ${asJson(Prisma.sql`SELECT review.*, hypothesis FROM "Review" review JOIN "Candidate" USING ("studyId", number)
      WHERE "studyId" = ${studyId} ORDER BY id DESC LIMIT ${LATEST_REVIEWS}`)} AS reviews,
    ${asJson(notesFor(study))} AS notes`);
  const { rows = [], reviews = [], notes, idea } = past ?? {};
  const inParent = new Set(parent.map(originOf));
  const earlier = rows.filter(({ number }) => number > 0 && number !== candidate);
  const history = earlier.map(
    ({ number, hypothesis, verdict, reason, score, decision, flags }): Attempt => ({
      ...{ number, verdict, score },
      hypothesis: head(hypothesis, 300),
      reason: decision === 'reject' ? 'Rejected by a reviewer.' : reason && head(reason, 400),
      inParent: inParent.has(number),
      ...(isWithheld({ verdict, decision, flags: flags as Flag[] }) && {
        withheld: head((flags as Flag[]).map(({ message }) => message).join(' '), 600),
      }),
    }),
  );
  const best = rows.find((row) => row.number === parentNumber && measuredAs(row, parent));
  const failed = earlier.findLast(
    ({ failureLog, verdict }) => failureLog !== null && verdict !== null && verdict !== 'keep',
  );
  return {
    history,
    omitted: Math.max(0, candidate - 1 - history.length),
    parent: { score: best?.score ?? null, metrics: (best?.metrics ?? {}) as Metrics },
    lastFailure: failed
      ? { number: failed.number, reason: failed.reason ?? '', log: failed.failureLog ?? '' }
      : null,
    rejections: rejectionsIn(reviews),
    notes,
    idea: idea ?? undefined,
    repair: repair ? await repairOf(db, studyId, candidate, conflict) : null,
  };
}

async function repairOf(
  db: Database,
  studyId: string,
  number: number,
  conflict?: string,
): Promise<Brief['repair']> {
  const [{ hypothesis, diff, failureLog }, measurement] = await Promise.all([
    db.candidate.findFirstOrThrow({ where: { studyId, number } }),
    db.measurement.findFirst({
      where: { studyId, candidate: number, failure: { not: null } },
      orderBy: { id: 'desc' },
    }),
  ]);
  if (conflict) return { hypothesis, diff, reason: conflict, log: '', conflict: true };
  return { hypothesis, diff, reason: measurement?.failure ?? 'it crashed', log: failureLog ?? '' };
}

/** The baseline, then the best and the latest candidates of a study that tunes parameters. */
export async function trialsOf(db: Transaction, studyId: string, goal: Goal): Promise<NumberedTrial[]> {
  const find = (
    where: Prisma.CandidateWhereInput,
    orderBy: Prisma.CandidateOrderByWithRelationInput,
    take: number,
  ) =>
    db.candidate.findMany({
      where: { studyId, ...where },
      select: {
        number: true,
        values: true,
        score: true,
        verdict: true,
        blocked: true,
        flags: true,
        decision: true,
      },
      orderBy,
      take,
    });
  const groups = await Promise.all([
    find({ number: 0 }, { number: 'asc' }, 1),
    find(
      { score: { not: null }, blocked: false },
      { score: goal === 'maximize' ? 'desc' : 'asc' },
      BEST_TRIALS,
    ),
    find({}, { number: 'desc' }, LATEST_TRIALS),
  ]);
  return [...new Map(groups.flat().map((row) => [row.number, row])).values()]
    .filter((row) => row.values !== null)
    .sort((a, b) => a.number - b.number)
    .map(({ number, values, score, verdict, blocked, flags, decision }) => {
      // Else the sampler would go on searching around a score that is out of the patch.
      const barred = blocked || ((flags as Flag[]).length > 0 && decision !== 'approve');
      const judged = score === null ? 'crash' : 'ok';
      const outcome = verdict === null && number > 0 ? 'pending' : barred ? 'blocked' : judged;
      return { number, values: values as NumberedTrial['values'], score, outcome };
    });
}

import { NotFound } from '#core/errors';
import { count } from '#core/format';
import { type Metrics, scoreName } from '#core/study/objective';
import { stopRules } from '#core/study/stop';
import { originOf } from '#core/tree/versions';
import type { CandidateDetail, CandidateRow, Selection } from '#core/views/candidate';
import type { StudyListing, StudyResult, StudySummary, StudyUpdate } from '#core/views/study';
import type { Database } from '../database';
import type { Prisma } from '../generated/client';
import { splitsOf } from '../items/views';
import { connectedWorkers } from '../workers';
import { awaitedCandidates } from './offers';
import { candidatesInPatch } from './reviews';
import { readStudy, SEARCH_COLUMNS, type StepBody, type StudyRow } from './rows';

const CURVE_POINTS = 40;
const MEASUREMENTS_SHOWN = 50;

const ROW = {
  number: true,
  hypothesis: true,
  verdict: true,
  reason: true,
  score: true,
  provisional: true,
  blocked: true,
  flags: true,
  added: true,
  removed: true,
  pricing: true,
  decision: true,
  selection: true,
  programVersion: true,
  createdAt: true,
} satisfies Prisma.CandidateSelect;

function toRow(row: Prisma.CandidateGetPayload<{ select: typeof ROW }>): CandidateRow {
  return { ...row, createdAt: row.createdAt.toISOString() } as CandidateRow;
}

async function readRows(db: Database, where: Prisma.CandidateWhereInput): Promise<CandidateRow[]> {
  return (await db.candidate.findMany({ where, select: ROW, orderBy: { number: 'asc' } })).map(toRow);
}

function summarise(study: StudyRow, awaited: Map<string, number[]>): StudySummary {
  const { id, name, status, halt, spec, progress, proposals, usd, tokens, unpriced } = study;
  const { baseline = progress.baseline, ...final } = progress.final ?? {};
  return {
    id,
    name,
    createdAt: study.createdAt.toISOString(),
    status,
    archived: study.archived,
    imported: study.imported,
    phase: progress.phase,
    awaited: awaited.get(id) ?? [],
    waiting: progress.waiting ?? [],
    halt,
    stopReason: progress.stopReason,
    metric: scoreName(spec.objective),
    goal: spec.objective.goal,
    baseline: { score: baseline },
    final: progress.final && (final as StudySummary['final']),
    preview: progress.preview ?? null,
    spent: {
      evaluations: progress.evaluations,
      proposals,
      usd,
      tokens,
      unpriced,
      seconds: Math.round(study.runningMs) / 1000,
    },
    notes: [...study.notes, ...progress.notes],
  };
}

export async function listStudies(db: Database): Promise<StudyListing[]> {
  const [studies, keeps] = await Promise.all([
    db.study.findMany({
      where: { promotionId: null },
      omit: { ...SEARCH_COLUMNS, base: true, start: true, comparison: true },
      orderBy: { createdAt: 'desc' },
    }),
    db.$queryRaw<{ id: string; scores: number[] | null; undecided: number[] | null; withheld: number }[]>`
      SELECT "studyId" AS id, 
        array_agg(score ORDER BY number) FILTER (WHERE flags = '[]' OR decision = 'approve') AS scores,
        count(*) FILTER (WHERE flags <> '[]' AND decision IS NULL)::int AS withheld,
        array_agg(number) FILTER (WHERE decision IS NULL) AS undecided
      FROM "Candidate" WHERE verdict = 'keep' AND score IS NOT NULL GROUP BY "studyId"`,
  ]);
  const awaited = await awaitedCandidates(db);
  const keepsOf = new Map(keeps.map((row) => [row.id, row]));
  return (studies as unknown as StudyRow[]).map((study) => {
    const { baseline, patch, waiting = [] } = study.progress;
    const scores = baseline === null ? [] : [baseline, ...(keepsOf.get(study.id)?.scores ?? [])];
    const stride = Math.ceil(scores.length / CURVE_POINTS);
    const undecided = new Set(keepsOf.get(study.id)?.undecided);
    return {
      ...summarise(study, awaited),
      curve: scores.filter((_, at) => at % stride === 0 || at === scores.length - 1),
      toReview:
        patch.filter((number) => undecided.has(number)).length +
        (keepsOf.get(study.id)?.withheld ?? 0) +
        waiting.filter((number) => !undecided.has(number)).length,
    };
  });
}

export async function studyResult(db: Database, id: string): Promise<StudyResult> {
  const study = await readStudy(db, id);
  const patch = new Set(candidatesInPatch(study));
  const rows = await readRows(db, { studyId: id, number: { gt: 0 } });
  return {
    ...summarise(study, await awaitedCandidates(db, id)),
    splits: study.items ? await splitsOf(db, study) : undefined,
    candidates: rows.map((row) => ({ ...row, inPatch: patch.has(row.number) })),
  };
}

function labelOf(step: StepBody, awaited: number[]): string {
  switch (step.kind) {
    case 'prepare':
      return 'Reading the target and running setup';
    case 'propose':
      if (awaited.includes(step.candidate)) return `Waiting for a proposal for #${step.candidate}`;
      return `${step.repair ? 'Repairing' : 'Proposing'} #${step.candidate}`;
    case 'relate':
      return 'Finding which changes need each other';
    case 'measure': {
      const subject = {
        preflight: 'the baseline',
        climb: 'the best so far',
        audit: 'for the audit',
        confirm: 'the patch',
      };
      const what = step.candidate ? `#${step.candidate}` : subject[step.phase];
      return step.runs.length === 0
        ? `Checking ${what}`
        : `Measuring ${what} (${count(step.runs.length, 'run')})`;
    }
  }
}

/** The study is read first, so a change that lands meanwhile is sent again rather than missed. */
export async function studyUpdate(db: Database, id: string, since: number): Promise<StudyUpdate> {
  const study = await readStudy(db, id);
  const [candidates, steps, workers] = await Promise.all([
    readRows(db, { studyId: id, revision: { gt: since }, number: { gte: 0 } }),
    db.step.findMany({ where: { studyId: id }, orderBy: { number: 'asc' } }),
    connectedWorkers(db),
  ]);
  const summary = summarise(study, await awaitedCandidates(db, id));
  return {
    ...summary,
    splits: study.items ? await splitsOf(db, study) : undefined,
    revision: study.revision,
    commit: study.base?.commit ?? null,
    noise: study.progress.noise,
    stop: stopRules(study.spec.stop),
    patch: candidatesInPatch(study),
    tree: study.progress.patch,
    steps: steps.map(({ number, body, startedAt, log }) => ({
      number,
      label: labelOf(body as StepBody, summary.awaited),
      startedAt: startedAt?.toISOString() ?? null,
      log,
    })),
    workers: workers.length,
    candidates,
  };
}

export async function candidateDetail(
  db: Database,
  studyId: string,
  number: number,
): Promise<CandidateDetail> {
  const study = await readStudy(db, studyId);
  const found = await db.candidate.findFirst({
    where: { studyId, number },
    select: {
      ...ROW,
      parent: true,
      diff: true,
      metrics: true,
      brief: true,
      reply: true,
      reviews: { orderBy: { id: 'asc' } },
    },
  });
  if (!found) throw new NotFound(`This study has no candidate ${number}.`);
  const { parent: lineage, diff, metrics, brief, reply, reviews, ...row } = found;
  const { selection } = toRow(row);
  const [version, parent, measurements] = await Promise.all([
    selection &&
      db.candidate.findFirst({ where: { studyId, number: selection.version }, select: { diff: true } }),
    db.candidate.findFirst({
      where: { studyId, number: originOf(lineage.at(-1) ?? 0) },
      select: { number: true, score: true, metrics: true },
    }),
    db.measurement.findMany({
      where: { studyId, candidate: number },
      orderBy: { id: 'asc' },
      take: MEASUREMENTS_SHOWN,
    }),
  ]);
  return {
    ...toRow(row),
    inPatch: candidatesInPatch(study).includes(number),
    diff,
    selectionDiff: version?.diff ?? null,
    metrics: metrics as Metrics,
    parent: number === 0 ? null : (parent as CandidateDetail['parent']),
    brief,
    reply,
    measurements: measurements.map(({ id, source, run, phase, split, seed, metrics, failure, log, ms }) => ({
      ...{ id, source, phase, split, seed, failure, log, ms },
      isCheck: run === null,
      metrics: metrics as Metrics,
    })),
    reviews: reviews.map(({ decision, selection, comment, by, createdAt }) => ({
      selection: selection as Selection | null,
      ...{ decision, comment, by },
      createdAt: createdAt.toISOString(),
    })),
  };
}

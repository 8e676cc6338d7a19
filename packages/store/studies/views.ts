import { count } from '#core/format';
import { scoreName } from '#core/study/objective';
import { stopRules } from '#core/study/stop';
import type { StudyListing, StudyResult, StudySummary, StudyUpdate } from '#core/views/study';
import type { Database } from '../database';
import { Prisma } from '../generated/client';
import { splitsOf } from '../items/views';
import { jsonRows } from '../json-rows';
import { sharedRead } from '../shared-read';
import { connectedWorkers } from '../workers';
import { allRows, changedRows } from './candidate-rows';
import { awaitedCandidates } from './offers';
import { candidatesInPatch } from './reviews';
import { readStudy, type StepBody, type StudyRow } from './rows';

const CURVE_POINTS = 40;

type Summarised = Pick<
  StudyRow,
  | 'id'
  | 'name'
  | 'status'
  | 'halt'
  | 'archived'
  | 'imported'
  | 'progress'
  | 'notes'
  | 'proposals'
  | 'usd'
  | 'tokens'
  | 'unpriced'
  | 'runningMs'
> & { spec: Pick<StudyRow['spec'], 'objective'>; createdAt: Date | string };

function summarise(study: Summarised, awaited: Map<string, number[]>): StudySummary {
  const { id, name, status, halt, spec, progress, proposals, usd, tokens, unpriced } = study;
  const { baseline = progress.baseline, ...final } = progress.final ?? {};
  return {
    id,
    name,
    createdAt: new Date(study.createdAt).toISOString(),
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

/** Of a study's scored keeps: those that count as a best, those that wait for a person, and the unreviewed. */
type Keeps = { scores: number[] | null; withheld: number; undecided: number[] | null };

async function readListings(db: Database): Promise<StudyListing[]> {
  const studies = await jsonRows<Summarised & Keeps>(
    db,
    Prisma.sql`SELECT id, name, status, halt, archived, imported, progress, notes, proposals, usd, tokens, unpriced,
        "runningMs", "createdAt", json_build_object('objective', spec->'objective') AS spec, keeps.*
      FROM "Study", LATERAL (
        SELECT array_agg(score ORDER BY number) FILTER (WHERE flags = '[]' OR decision = 'approve') AS scores,
          count(*) FILTER (WHERE flags <> '[]' AND decision IS NULL) AS withheld,
          array_agg(number) FILTER (WHERE decision IS NULL) AS undecided
        FROM "Candidate" WHERE "studyId" = id AND verdict = 'keep' AND score IS NOT NULL) keeps
      WHERE "promotionId" IS NULL ORDER BY "createdAt" DESC`,
  );
  const awaited = await awaitedCandidates(db);
  return studies.map((study) => {
    const { baseline, patch, waiting = [] } = study.progress;
    const scores = baseline === null ? [] : [baseline, ...(study.scores ?? [])];
    const stride = Math.ceil(scores.length / CURVE_POINTS);
    const undecided = new Set(study.undecided);
    return {
      ...summarise(study, awaited),
      curve: scores.filter((_, at) => at % stride === 0 || at === scores.length - 1),
      toReview:
        patch.filter((number) => undecided.has(number)).length +
        study.withheld +
        waiting.filter((number) => !undecided.has(number)).length,
    };
  });
}

export function listStudies(db: Database): Promise<StudyListing[]> {
  return sharedRead(db, 'studies', () => readListings(db));
}

export async function studyResult(db: Database, id: string): Promise<StudyResult> {
  const study = await readStudy(db, id);
  const patch = new Set(candidatesInPatch(study));
  const rows = (await allRows(db, study)).filter(({ number }) => number > 0);
  return {
    ...summarise(study, await awaitedCandidates(db, id)),
    splits: study.items ? await splitsOf(db, study) : undefined,
    // Spreading ten thousand rows takes three times as long.
    candidates: rows.map((row) => Object.assign({}, row, { inPatch: patch.has(row.number) })),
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
async function readUpdate(db: Database, id: string, since: number): Promise<StudyUpdate> {
  const study = await readStudy(db, id);
  const [candidates, steps, workers] = await Promise.all([
    since === 0 ? allRows(db, study) : changedRows(db, id, since),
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
    sinceKeep: study.progress.sinceKeep ?? 0,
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

/** Every open dashboard asks this after each event. */
export function studyUpdate(db: Database, id: string, since: number): Promise<StudyUpdate> {
  return sharedRead(db, `update ${since} ${id}`, () => readUpdate(db, id, since));
}

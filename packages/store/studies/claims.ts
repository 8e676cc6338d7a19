// Which step a worker takes next.
import { Prisma } from '../generated/client';
import { NO_FLUSH, prepared } from '../sql';
import type { Store } from '../store';
import { STUDY_COLUMNS, type StepBody, type StudyRow } from './rows';

/** From this many lost workers on, a step is suspect. A worker runs one such at a time, to tell which is guilty. */
const SUSPECT_LOSSES = 2;

/** One attempt at a step. A step may run twice, but only its latest attempt can finish it. */
export type Claim = { studyId: string; number: number; attempt: number; body: StepBody };

/** In a study that a passing outage has paused, one step that met it tries again. */
function claimable(workerId: string): Prisma.Sql {
  return Prisma.sql`FROM "Step" step JOIN "Study" study ON study.id = step."studyId"
    WHERE step."workerId" IS NULL AND step."notBefore" <= now() AND NOT (study.archived AND study.status = 'paused')
    AND (study.status = 'running' OR (study.halt->>'resumes' = 'retry' AND step.faults > 0 AND NOT EXISTS (
      SELECT FROM "Step" WHERE "studyId" = study.id AND faults > 0 AND "workerId" IS NOT NULL)))
    AND (step.losses < ${SUSPECT_LOSSES} OR NOT EXISTS (
      SELECT FROM "Step" WHERE "workerId" = ${workerId} AND losses >= ${SUSPECT_LOSSES}))`;
}

export function narrowedTo(only: string[] | undefined): Prisma.Sql {
  return only ? Prisma.sql`study.id = ANY(${only})` : Prisma.sql`true`;
}

/** Fewest running steps first, then longest wait. */
function inFairOrder(store: Store, only?: string[]): Prisma.Sql {
  return Prisma.sql`SELECT study.id, study.base IS NOT NULL AS prepared
    ${claimable(store.id)} AND ${narrowedTo(only)} GROUP BY study.id
    ORDER BY (SELECT count("workerId") FROM "Step" WHERE "studyId" = study.id), min(step."notBefore")`;
}

/** The studies with a step to take, in fair order. */
export function waitingStudies(store: Store, only?: string[]): Promise<{ id: string; prepared: boolean }[]> {
  return store.db.$direct(prepared`${inFairOrder(store, only)}`);
}

export type Claimed = Claim & { study: StudyRow };

/** A crash of Postgres may lose the claim, but only along with all that the attempt has stored. */
async function claimIn(store: Store, choice: Prisma.Sql): Promise<Claimed | null> {
  const [row] = await store.db.$direct<Claim & StudyRow>(prepared`
    WITH chosen AS MATERIALIZED (${choice}),
    claimed AS (
      UPDATE "Step" SET attempt = attempt + 1, "workerId" = ${store.id}, "startedAt" = now(), log = ''
      WHERE EXISTS (SELECT FROM "Worker" WHERE id = ${store.id}) AND ("studyId", number) = (
        SELECT "studyId", number ${claimable(store.id)} AND study.id = (SELECT id FROM chosen)
        ORDER BY number LIMIT 1 FOR UPDATE OF step SKIP LOCKED)
      RETURNING "studyId", number, attempt, body)
    SELECT claimed.*, ${STUDY_COLUMNS} FROM claimed JOIN "Study" ON id = "studyId", ${NO_FLUSH}`);
  if (!row) return null;
  const { studyId, number, attempt, body, ...study } = row;
  return { studyId, number, attempt, body, study };
}

/** The study's first free step; null when others were quicker, or this worker has been taken for lost. */
export function claimStep(store: Store, studyId: string): Promise<Claimed | null> {
  return claimIn(store, Prisma.sql`SELECT ${studyId}::text AS id`);
}

/** Likewise for the first of the waiting studies, if it is among the `served`. It saves asking which that is. */
export function claimNext(store: Store, served: string[], only?: string[]): Promise<Claimed | null> {
  return claimIn(
    store,
    Prisma.sql`SELECT id FROM (${inFairOrder(store, only)} LIMIT 1) first WHERE id = ANY(${served})`,
  );
}

/** The attempts that this worker owns. */
export function ownClaims(store: Store): Promise<Omit<Claim, 'body'>[]> {
  return store.db.step.findMany({
    where: { workerId: store.id },
    select: { studyId: true, number: true, attempt: true },
  });
}

/** Gives a step back unfinished, through no fault of its own. */
export async function releaseStep(store: Store, claim: Omit<Claim, 'body'>): Promise<void> {
  await store.db.step.updateMany({ where: owned(claim), data: { workerId: null, startedAt: null } });
}

export function owned({ studyId, number, attempt }: Omit<Claim, 'body'>): Prisma.StepWhereInput {
  return { studyId, number, attempt };
}

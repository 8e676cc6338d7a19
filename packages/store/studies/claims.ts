// Which step a worker takes next.
import { Prisma } from '../generated/client';
import { NO_FLUSH, prepared } from '../sql';
import type { Store } from '../store';
import { STUDY_COLUMNS, type StepBody, type StudyRow } from './rows';
import type { StoredStudy } from './state';

/** From this many lost workers on, a step is suspect. A worker runs one such at a time, to tell which is guilty. */
const SUSPECT_LOSSES = 2;

/** One attempt at a step. A step may run twice, but only its latest attempt can finish it. */
export type Claim = Attempt & {
  body: StepBody;
  slot?: Slot;
  /** Its study as the step before left it, at a time by `performance.now`. */
  left?: { study: StoredStudy; at: number };
};
export type Attempt = { studyId: string; number: number; attempt: number };
export type Claimed = Claim & { study: StudyRow };

/** Where an attempt runs. The write that ends it may claim the study's next step for the same place. */
export type Slot = { suits(study: StudyRow): boolean; inherit(next: Claimed): void };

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

/** The studies with a step to take: fewest running steps first, then longest wait. */
export function waitingStudies(store: Store, only?: string[]): Promise<{ id: string; prepared: boolean }[]> {
  return store.db.$direct(prepared`SELECT study.id, study.base IS NOT NULL AS prepared
    ${claimable(store.id)} AND ${narrowedTo(only)} GROUP BY study.id
    ORDER BY (SELECT count("workerId") FROM "Step" WHERE "studyId" = study.id), min(step."notBefore")`);
}

/**
 * The study's first free step; null when others were quicker, or this worker has been taken for lost.
 * A crash of Postgres may lose the claim, but only along with all that the attempt has stored.
 */
export async function claimStep(store: Store, id: string): Promise<Claimed | null> {
  const [row] = await store.db.$direct<Claim & StudyRow>(prepared`
    WITH claimed AS (
      UPDATE "Step" SET attempt = attempt + 1, "workerId" = ${store.id}, "startedAt" = now(), log = ''
      WHERE EXISTS (SELECT FROM "Worker" WHERE id = ${store.id}) AND ("studyId", number) = (
        SELECT "studyId", number ${claimable(store.id)} AND study.id = ${id}
        ORDER BY number LIMIT 1 FOR UPDATE OF step SKIP LOCKED)
      RETURNING "studyId", number, attempt, body)
    SELECT claimed.*, ${STUDY_COLUMNS} FROM claimed JOIN "Study" ON id = "studyId", ${NO_FLUSH}`);
  if (!row) return null;
  const { studyId, number, attempt, body, ...study } = row;
  return { studyId, number, attempt, body, study };
}

/** This worker's id if it may have a step that is being added, which is when none waits; else null. */
export function heirTo(store: Store, willing: boolean): Prisma.Sql {
  return Prisma.sql`(SELECT id FROM "Worker" WHERE id = ${store.id} AND ${willing}
    AND NOT EXISTS (SELECT ${claimable(store.id)}))`;
}

/** The attempts that this worker owns. */
export function ownClaims(store: Store): Promise<Attempt[]> {
  return store.db.step.findMany({
    where: { workerId: store.id },
    select: { studyId: true, number: true, attempt: true },
  });
}

/** Gives a step back unfinished, through no fault of its own. A fresh claim may be on its way to a slot, and stays. */
export async function releaseStep(store: Store, { studyId, number, attempt }: Attempt): Promise<void> {
  await store.db.$executeRaw`UPDATE "Step" SET "workerId" = NULL, "startedAt" = NULL
    WHERE "studyId" = ${studyId} AND number = ${number} AND attempt = ${attempt}
      AND "startedAt" < now() - interval '1 second'`;
}

export function owned({ studyId, number, attempt }: Attempt): Prisma.StepWhereInput {
  return { studyId, number, attempt };
}

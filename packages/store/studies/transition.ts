// The only ways in which a study changes.
import type { Transaction } from '../database';
import { Prisma } from '../generated/client';
import { prepared } from '../sql';
import { statusChanged } from '../steering/status';
import type { Store } from '../store';
import { type Claim, heirTo } from './claims';
import { noSuchStudy, STUDY_COLUMNS, type StudyRow } from './rows';
import type { Read, StoredStudy } from './state';
import { openTurn, RUNNING_MS, TICK, type Turn, type Written } from './turn';

function needsTelling({ status, halt }: StudyRow, before: StudyRow): boolean {
  return status !== before.status || (halt?.kind === 'review' && halt.message !== before.halt?.message);
}

function queueSteps(store: Store, { study, queue }: Turn): void {
  store.queues.add(
    'steps',
    queue.map((number) => ({ studyId: study.id, number })),
  );
}

/** Changes a study under its lock. */
export async function transition<Result>(
  store: Store,
  id: string,
  change: (turn: Turn) => Promise<Result>,
): Promise<Result> {
  const { turn, result } = await store.db.$transaction(async (tx) => {
    const [row] = await tx.$queryRaw<StoredStudy[]>(prepared`
      UPDATE "Study" SET revision = revision + 1, ${TICK} WHERE id = ${id} RETURNING search, ${STUDY_COLUMNS}`);
    if (!row) throw noSuchStudy(id);
    const read: Read = (statement) => tx.$queryRaw(statement);
    const findRare = async <Found>(query: Prisma.Sql): Promise<Found | undefined> =>
      (await read<Found>(query))[0];
    const { turn } = await openTurn({ tx, read, findRare }, row);
    const result = await change(turn);
    await turn.save();
    if (needsTelling(turn.study, row)) await statusChanged(tx, turn.study);
    return { turn, result };
  });
  queueSteps(store, turn);
  return result;
}

const NO_TRANSACTION = new Proxy({} as Transaction, {
  get() {
    throw new Error('This turn needs the lock.');
  },
});

/** A step that was its study's only one knows the study without asking: only its own time and money have been added. */
async function presumed(
  store: Store,
  { studyId, left }: Claim,
  usd: number,
): Promise<StoredStudy | undefined> {
  if (left) {
    const { study, at } = left;
    return { ...study, usd: study.usd + usd, runningMs: study.runningMs + performance.now() - at };
  }
  const [seen] = await store.db.$direct<StoredStudy & { ticked: number }>(prepared`
    SELECT search, ${STUDY_COLUMNS}, ${RUNNING_MS} AS ticked FROM "Study" WHERE id = ${studyId}`);
  if (!seen) return undefined;
  const { ticked, ...study } = seen;
  return { ...study, runningMs: ticked };
}

function passOn({ slot }: Claim, { inherited, ...written }: Written): void {
  if (!inherited) return;
  const { search, ...study } = written;
  const left = search?.pending.length === 1 ? { study: written, at: performance.now() } : undefined;
  slot?.inherit({ ...inherited, studyId: study.id, attempt: 1, study, left });
}

/**
 * Ends a step, which has spent `usd`, and changes its study in one write, where the lock takes four round trips.
 * False, with nothing done, if `change` used its transaction, the step has had faults, or anything came between.
 */
export async function transitionUnlocked(
  store: Store,
  claim: Claim,
  usd: number,
  change: (turn: Turn) => Promise<void>,
): Promise<boolean> {
  const seen = await presumed(store, claim, usd);
  if (!seen) return false;
  // The write checks that they have none.
  const takenForEmpty: Prisma.Sql[] = [Prisma.sql`true`];
  const findRare = async (query: Prisma.Sql): Promise<undefined> =>
    void takenForEmpty.push(Prisma.sql`NOT EXISTS (${query})`);
  const { turn, takeWrites } = await openTurn(
    { tx: NO_TRANSACTION, read: store.db.$direct, findRare },
    { ...seen, revision: seen.revision + 1 },
  );
  try {
    await change(turn);
  } catch {
    // What it read may have been out of step. A fault of its own comes again under the lock.
    return false;
  }
  if (needsTelling(turn.study, seen)) return false;
  const goesOn = seen.status === 'running' && Boolean(claim.slot?.suits(turn.study));
  const [written] = await store.db.$direct<Written>(
    takeWrites(Prisma.sql`
      unchanged AS (SELECT id FROM "Study" WHERE id = ${seen.id} AND revision = ${seen.revision}
        AND abs(usd - ${seen.usd}) < 1e-9 AND abs(${RUNNING_MS} - ${seen.runningMs}) < 1000 FOR NO KEY UPDATE),
      allowed AS (DELETE FROM "Step" WHERE "studyId" = (SELECT id FROM unchanged)
        AND number = ${claim.number} AND attempt = ${claim.attempt} AND faults = 0
        AND ${Prisma.join(takenForEmpty, ' AND ')} RETURNING ${heirTo(store, goesOn)} AS heir)`),
  );
  if (!written) return false;
  queueSteps(store, turn);
  passOn(claim, written);
  return true;
}

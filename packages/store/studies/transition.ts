// The only ways in which a study changes.
import type { Transaction } from '../database';
import { Prisma } from '../generated/client';
import { prepared } from '../sql';
import { statusChanged } from '../steering/status';
import type { Store } from '../store';
import type { Claim } from './claims';
import { noSuchStudy, STUDY_COLUMNS, type StudyRow } from './rows';
import type { Read, SearchColumn } from './state';
import { openTurn, RUNNING_MS, TICK, type Turn } from './turn';

type Row = StudyRow & { search: SearchColumn };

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
    const [row] = await tx.$queryRaw<Row[]>(prepared`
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

/**
 * Ends a step and changes its study with one read and one write, where the lock takes four round trips.
 * False, with nothing done, if `change` used its transaction, the step has had faults, or anything came between.
 */
export async function transitionUnlocked(
  store: Store,
  { studyId: id, number, attempt }: Claim,
  change: (turn: Turn) => Promise<void>,
): Promise<boolean> {
  const [seen] = await store.db.$direct<Row & { ticked: number }>(prepared`
    SELECT search, ${STUDY_COLUMNS}, ${RUNNING_MS} AS ticked FROM "Study" WHERE id = ${id}`);
  if (!seen) return false;
  const { ticked, revision, ...row } = seen;
  // The write checks that they have none.
  const takenForEmpty: Prisma.Sql[] = [Prisma.sql`true`];
  const findRare = async (query: Prisma.Sql): Promise<undefined> =>
    void takenForEmpty.push(Prisma.sql`NOT EXISTS (${query})`);
  const { turn, takeWrites } = await openTurn(
    { tx: NO_TRANSACTION, read: store.db.$direct, findRare },
    { ...row, runningMs: ticked, revision: revision + 1 },
  );
  try {
    await change(turn);
  } catch {
    // What it read may have been out of step. A fault of its own comes again under the lock.
    return false;
  }
  if (needsTelling(turn.study, seen)) return false;
  const written = await store.db.$direct(
    takeWrites(Prisma.sql`
      unchanged AS (SELECT id FROM "Study" WHERE id = ${id} AND revision = ${revision} FOR NO KEY UPDATE),
      allowed AS (DELETE FROM "Step" WHERE "studyId" = (SELECT id FROM unchanged)
        AND number = ${number} AND attempt = ${attempt} AND faults = 0
        AND ${Prisma.join(takenForEmpty, ' AND ')} RETURNING number)`),
  );
  if (written.length > 0) queueSteps(store, turn);
  return written.length > 0;
}

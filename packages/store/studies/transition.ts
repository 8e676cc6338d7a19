import { Prisma } from '../generated/client';
import { prepared } from '../sql';
import { statusChanged } from '../steering/status';
import type { Store } from '../store';
import type { Claim } from './claims';
import { loadState, type SearchColumn } from './kept';
import { noSuchStudy, STUDY_COLUMNS, type StudyRow } from './rows';
import { openTurn, type Turn } from './turn';

/** Adds the time since the last tick to a running study. A longer gap means that no worker was up. */
export const TICK = Prisma.sql`"tickedAt" = now(), "runningMs" = "runningMs" + CASE WHEN status = 'running'
  THEN least(greatest(extract(epoch FROM now() - "tickedAt"), 0), 5) * 1000 ELSE 0 END`;

/** The step that a transition has removed. */
export type Ended = { faults: number };

/** The only way in which a study changes. It first removes the step of `ending`, if that attempt still owns it. */
export async function transition<Result>(
  store: Store,
  id: string,
  change: (turn: Turn, ended: Ended | null) => Promise<Result>,
  ending?: Claim,
): Promise<Result> {
  const queue: number[] = [];
  const result = await store.db.$transaction(async (tx) => {
    const [locked] = await tx.$queryRaw<
      (StudyRow & { search: SearchColumn; ended: Ended | null })[]
    >(prepared`
      WITH study AS (
        UPDATE "Study" SET revision = revision + 1, ${TICK} WHERE id = ${id} RETURNING search, ${STUDY_COLUMNS}),
      ended AS (
        DELETE FROM "Step" WHERE "studyId" = (SELECT id FROM study)
        AND number = ${ending?.number ?? null} AND attempt = ${ending?.attempt ?? null} RETURNING faults)
      SELECT *, (SELECT to_json(ended) FROM ended) AS ended FROM study`);
    if (!locked) throw noSuchStudy(id);
    const { search, ended, ...row } = locked;
    const state = await loadState(tx, id, search);
    const turn = openTurn(tx, row, state, queue);
    const { study } = turn;
    const outcome = await change(turn, ended);
    await turn.save();
    const asksAnew = study.halt?.kind === 'review' && study.halt.message !== row.halt?.message;
    if (study.status !== row.status || asksAnew) await statusChanged(tx, study);
    return outcome;
  });
  store.queues.add(
    'steps',
    queue.map((number) => ({ studyId: id, number })),
  );
  return result;
}

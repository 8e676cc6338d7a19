// What every worker sees to at each heartbeat, for all studies.
import { stopRules } from '#core/study/stop';
import { toMs } from '#core/study/units';
import type { Halt } from '#core/views/study';
import type { Store } from '../store';
import { narrowedTo } from './claims';
import { resume, stopStudy } from './control';
import type { StudyRow } from './rows';
import { pauseFor, unlessDeleted } from './steps';
import { transition } from './transition';
import { TICK } from './turn';

const MOST_LOSSES = 5;

type Ticked = {
  id: string;
  runningMs: number;
  stop: StudyRow['spec']['stop'] | null;
  climbing: boolean;
  deadly: boolean;
};

/** Keeps the clocks of running studies, ends those whose time is up, and pauses those that kill workers. */
export async function reconcile(store: Store, only?: string[]): Promise<void> {
  const studies = await store.db.$queryRaw<Ticked[]>`
    UPDATE "Study" SET ${TICK}
    WHERE id IN (SELECT id FROM "Study" study WHERE status = 'running' AND ${narrowedTo(only)}
                 FOR NO KEY UPDATE SKIP LOCKED)
    RETURNING id, "runningMs", spec->'stop' AS stop, progress->>'stopReason' IS NULL AS climbing,
      EXISTS (SELECT FROM "Step" WHERE "studyId" = "Study".id AND losses >= ${MOST_LOSSES}) AS deadly`;
  for (const { id, runningMs, stop, climbing, deadly } of studies) {
    const { time } = stopRules(stop ?? {});
    if (climbing && time && runningMs >= toMs(time)) await stopStudy(store, id, { reason: 'time' });
    if (deadly) await pauseDeadly(store, id);
  }
}

function pauseDeadly(store: Store, id: string): Promise<void> {
  return transition(store, id, async (turn) => {
    const where = { studyId: id, losses: { gte: MOST_LOSSES } };
    if ((await turn.tx.step.updateMany({ where, data: { losses: 0 } })).count === 0) return;
    const cause = `${MOST_LOSSES} workers in a row were lost during one step of this study. See whether their machine ran out of memory, then resume.`;
    pauseFor(store, turn, cause);
  });
}

export function pauseUnserved(store: Store, id: string, lack: string): Promise<void> {
  return transition(store, id, async (turn) =>
    pauseFor(store, turn, `No connected worker can serve this study: ${lack}.`, 'worker'),
  ).catch(unlessDeleted);
}

export type Stalled = { id: string; prepared: boolean; resumes: Halt['resumes'] };

/**
 * The studies that wait for a worker, and those whose outage has no step left to watch it,
 * or only one that has been at work for longer than any round of retries takes.
 */
export function stalledStudies(store: Store, only?: string[]): Promise<Stalled[]> {
  return store.db.$queryRaw`SELECT id, base IS NOT NULL AS prepared, halt->>'resumes' AS resumes
    FROM "Study" study WHERE status = 'paused' AND NOT archived AND ${narrowedTo(only)} AND (halt->>'resumes' = 'worker'
      OR halt->>'resumes' = 'retry' AND (
        NOT EXISTS (SELECT FROM "Step" WHERE "studyId" = study.id AND faults > 0)
        OR EXISTS (SELECT FROM "Step" WHERE "studyId" = study.id AND faults > 0
          AND "startedAt" < now() - interval '3 minutes')))`;
}

export function resumeStalled(store: Store, { id, resumes }: Stalled): Promise<void> {
  return transition(store, id, async (turn) => {
    if (turn.study.halt?.resumes === resumes) await resume(turn);
  }).catch(unlessDeleted);
}

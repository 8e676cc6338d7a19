// How an attempt at a step ends.
import { Disturbance, messageOf, NotFound, Outage, PassingOutage, Refusal } from '#core/errors';
import type { Halt } from '#core/views/study';
import { isUnreachable } from '../database';
import { announce } from '../events';
import { log } from '../log';
import { prepared } from '../sql';
import type { Store } from '../store';
import { type Claim, owned } from './claims';
import { resume } from './control';
import { transition, transitionUnlocked } from './transition';
import type { Turn } from './turn';

export type { Claim };

const MOST_FAULTS = 3;
const LONGEST_WAIT_SECONDS = 20;
/** Half a day or more. An outage that lasts longer needs a person. */
const MOST_RETRIES = 2000;

export async function showStepLog(store: Store, claim: Claim, text: string): Promise<void> {
  await store.db.step.updateMany({ where: owned(claim), data: { log: text } });
  await announce(store.db, { kind: 'log', id: claim.studyId });
}

/**
 * Ends a step and records its outcome in one transaction, unless the attempt has been overtaken.
 * `record` may run twice, so it must act only through its turn. `usd` is what the attempt has spent.
 */
export async function finishStep(
  store: Store,
  claim: Claim,
  record: (turn: Turn) => Promise<void>,
  usd = 0,
): Promise<void> {
  async function finish(turn: Turn): Promise<void> {
    await record(turn);
    // The slot that this frees takes a step at once, and needs no job for that.
    turn.queue.shift();
  }
  if (await transitionUnlocked(store, claim, usd, finish)) return;
  await transition(store, claim.studyId, async (turn) => {
    const [step] = await turn.tx.$queryRaw<{ faults: number }[]>(prepared`DELETE FROM "Step"
      WHERE "studyId" = ${claim.studyId} AND number = ${claim.number} AND attempt = ${claim.attempt}
      RETURNING faults`);
    if (!step) return;
    if (step.faults > 0 && turn.study.halt?.resumes === 'retry') await resume(turn);
    await finish(turn);
  });
}

/** Pauses a study with the cause, unless a person has a say in why it stands still. */
export function pauseFor(store: Store, { study, set }: Turn, cause: string, resumes?: Halt['resumes']): void {
  if (study.status !== 'running' && !study.halt?.resumes) return;
  if (study.status === 'running') log.warn({ study: study.id, cause }, 'A study is paused');
  // Its command ends now, and the study must not start to spend at some later `belay start`.
  const halt: Halt =
    resumes && !store.namespace
      ? { kind: 'fault', message: `${cause} The study goes on by itself once that is over.`, resumes }
      : { kind: 'fault', message: cause };
  set({ status: 'paused', halt });
}

/** A fault is never a score: the step is tried again, and then the study pauses with the cause. */
export async function faultStep(store: Store, claim: Claim, error: unknown): Promise<void> {
  await transition(store, claim.studyId, async (turn) => {
    const [step] = await turn.tx.$queryRaw<{ faults: number }[]>`
      UPDATE "Step" SET faults = faults + 1, "workerId" = NULL, "startedAt" = NULL,
        "notBefore" = now() + least(power(2, least(faults, 10)), ${LONGEST_WAIT_SECONDS}) * interval '1 second'
      WHERE "studyId" = ${claim.studyId} AND number = ${claim.number} AND attempt = ${claim.attempt}
      RETURNING faults`;
    const isCertain = error instanceof Outage || error instanceof Refusal;
    if (!step || (!isCertain && step.faults < MOST_FAULTS)) return;
    const passes = error instanceof PassingOutage || error instanceof Disturbance || isUnreachable(error);
    pauseFor(store, turn, messageOf(error), passes && step.faults < MOST_RETRIES ? 'retry' : undefined);
  }).catch(unlessDeleted);
}

export function unlessDeleted(error: unknown): void {
  if (!(error instanceof NotFound)) throw error;
}

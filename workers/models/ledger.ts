import { randomUUID } from 'node:crypto';
import { admit, type Claim, type Grant } from '#core/models/admission';
import { RENEW_MS, renewReservations, reserve, type Settlement, settle } from '#store/calls';
import { log } from '#store/log';
import type { Store } from '#store/store';
import { onAbort } from '../abort';
import { batched } from './batch';

/** How soon a waiting request notices room that another worker has left. */
const POLL_MS = 100;

/** Leave to send one request. It must be settled, once. */
type Ticket = Grant & { settle(outcome?: Omit<Settlement, 'id'>): Promise<void> };

/** Waits for a slot at the endpoint and for room under the study's cap; rejects with CapReached if none can come. */
export type Ledger = (claim: Claim, signal: AbortSignal) => Promise<Ticket>;

type Waiter = Claim & { id: string; resolve(grant: Grant): void; reject(error: unknown): void };

export function openLedger(store: Store): Ledger {
  const waiters = new Set<Waiter>();
  const held = new Set<string>();
  let poll: NodeJS.Timeout | undefined;
  let renewal: NodeJS.Timeout | undefined;

  const settleSoon = batched((studyId: string | null, settlements: Settlement[]) =>
    settle(store, studyId, settlements),
  );

  const admitSoon = batched(async () => {
    clearTimeout(poll);
    const round = [...waiters];
    if (round.length === 0) return;
    let decisions = new Map<Waiter, Grant | Error>();
    try {
      await reserve(store, [...new Set(round.flatMap(({ studyId }) => studyId ?? []))], (load) => {
        decisions = admit(round, load);
        return [...decisions].flatMap(([{ id, endpoint, studyId }, decision]) =>
          decision instanceof Error ? [] : { id, endpoint, studyId, usd: decision.usd },
        );
      });
    } catch (error) {
      decisions = new Map(round.map((waiter) => [waiter, error as Error]));
    }
    for (const [waiter, decision] of decisions) {
      const wanted = waiters.delete(waiter);
      if (decision instanceof Error) waiter.reject(decision);
      else if (wanted) waiter.resolve(decision);
      else release(waiter).catch((error) => log.warn(error, 'A reservation was left to lapse'));
    }
    if (waiters.size > 0) poll = setTimeout(wake, POLL_MS);
  });

  function wake(): void {
    void admitSoon(null, null);
  }

  function hold(id: string): void {
    held.add(id);
    renewal ??= setInterval(() => {
      renewReservations(store, [...held]).catch((error) => log.warn(error, 'Reservations were not renewed'));
    }, RENEW_MS).unref();
  }

  async function release(
    { id, studyId }: Pick<Waiter, 'id' | 'studyId'>,
    outcome?: Omit<Settlement, 'id'>,
  ): Promise<void> {
    try {
      await settleSoon(studyId, { id, ...outcome });
    } finally {
      held.delete(id);
      if (held.size === 0) {
        clearInterval(renewal);
        renewal = undefined;
      }
      wake();
    }
  }

  return async (claim, signal) => {
    signal.throwIfAborted();
    const id = randomUUID();
    let listening: Disposable | undefined;
    const grant = await new Promise<Grant>((resolve, reject) => {
      const waiter = { ...claim, id, resolve, reject };
      waiters.add(waiter);
      listening = onAbort(signal, () => waiters.delete(waiter) && reject(signal.reason));
      wake();
    }).finally(() => listening?.[Symbol.dispose]());
    hold(id);
    return { ...grant, settle: (outcome) => release({ id, studyId: claim.studyId }, outcome) };
  };
}

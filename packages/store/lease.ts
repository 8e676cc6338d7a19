import { addAbortListener } from 'node:events';
import type pg from 'pg';
import { openPool } from './database';

export type MachineLease = {
  /** Waits its turn, then does the work. An exclusive holder shares the machine with no other holder. */
  hold<Result>(exclusive: boolean, signal: AbortSignal, work: () => Promise<Result>): Promise<Result>;
  /** Likewise for anything else that one holder at a time may have, among all workers. */
  holdNamed<Result>(name: string, signal: AbortSignal, work: () => Promise<Result>): Promise<Result>;
};

export type Leases = {
  /**
   * The lease as one job holds it; with `gpu`, that comes with it. A lease ends with its connection,
   * and `onLost` must then stop the work, since another may have the machine.
   */
  lend(terms: { gpu: boolean; onLost(): void }): MachineLease;
  close(): Promise<void>;
};

type Lock = { name: string; exclusive: boolean };

const MOST_NAMED = 256;

/** Postgres's advisory locks queue fairly, and end with the connection of a worker that dies or is cut off. */
async function holdLocks<Result>(
  pool: pg.Pool,
  locks: Lock[],
  { signal, onLost }: { signal: AbortSignal; onLost(): void },
  work: () => Promise<Result>,
): Promise<Result> {
  const client = await pool.connect();
  client.on('error', onLost);
  const waiting = addAbortListener(signal, () => client.end());
  try {
    for (const { name, exclusive } of locks) {
      const lock = exclusive ? 'pg_advisory_lock' : 'pg_advisory_lock_shared';
      await client.query({ name: lock, text: `SELECT ${lock}(hashtextextended($1, 0))`, values: [name] });
    }
    waiting[Symbol.dispose]();
    return await work();
  } finally {
    waiting[Symbol.dispose]();
    client.off('error', onLost);
    client.query({ name: 'unlock', text: 'SELECT pg_advisory_unlock_all()' }).then(
      () => client.release(),
      () => client.release(true),
    );
  }
}

export function openLeases(url: string, names: { machine: string; gpu: string }, holders: number): Leases {
  // A wait for one of these connections is a wait for the machine, which may take hours.
  const patient = { connectionTimeoutMillis: 0 };
  const machinePool = openPool(url, holders, patient);
  // The holder of a named lock goes on to ask for the machine, so the two cannot share connections.
  const namedPool = openPool(url, MOST_NAMED, patient);
  const gpuLock = { name: `${names.machine} GPU ${names.gpu}`, exclusive: true };
  return {
    lend: ({ gpu, onLost }) => ({
      hold(exclusive, signal, work) {
        // The GPU comes first, so that whoever waits for it keeps nobody off the machine.
        const locks = [...(gpu ? [gpuLock] : []), { name: names.machine, exclusive }];
        return holdLocks(machinePool, locks, { signal, onLost }, work);
      },
      holdNamed: (name, signal, work) =>
        holdLocks(namedPool, [{ name, exclusive: true }], { signal, onLost }, work),
    }),
    async close() {
      await Promise.all([machinePool.end(), namedPool.end()]);
    },
  };
}

import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { createRedisBackend, Queue, QueueOptions, Worker } from 'bullmq';
import { openPool, withClient } from './database';
import { warnOf } from './log';

/** Jobs carry ids only: Postgres holds the work, and workers find there what the queue loses. */
export type Jobs = {
  steps: { studyId: string; number: number };
  errands: { id: string };
};
export type QueueName = keyof Jobs;

export type QueueSettings = {
  databaseUrl: string;
  redisUrl?: string;
  /** Services started for one command use queues of their own, and so advance no other study. */
  namespace?: string;
};

export type Queues = {
  /** Never waits or fails, so a queue that is down holds nothing up. */
  add<Name extends QueueName>(name: Name, jobs: Jobs[Name][]): void;
  /** Goes on until `close`, through any outage. */
  consume(name: QueueName, slots: number, handle: () => Promise<void>): void;
  close(): Promise<void>;
};

const MOST_UNSENT = 1000;
const REOPEN_MS = 1000;
const CLOSING_MS = 2000;
/** A new job ends the wait, so asking less often only lets an idle connection close. */
const WAIT_SECONDS = 30;
/** A lost job loses no work, so the queue's writes need not wait for the disk. */
const SESSION = '-c search_path=bullmq -c synchronous_commit=off';

/** For one Queue or Worker. Typed as Redis's; the calls made here are the same on both. */
type Backend = {
  bullmq: typeof import('bullmq');
  connection: QueueOptions['connection'];
  factory: typeof createRedisBackend;
  end(): Promise<void>;
};

async function openBackend({ databaseUrl, redisUrl }: QueueSettings): Promise<Backend> {
  // A process that only reads never loads it.
  const bullmq = await import('bullmq');
  if (redisUrl)
    return { bullmq, connection: { url: redisUrl }, factory: bullmq.createRedisBackend, end: async () => {} };
  await withClient(databaseUrl, async (client) => void (await bullmq.runMigrations(client)));
  // Given an address, BullMQ opens a connection of its own to LISTEN, and hears its errors only from a tick
  // after it is up until just before it ends. A shutdown of Postgres in those gaps would end the process.
  const pool = openPool(databaseUrl, 3, { options: SESSION });
  const end = (): Promise<void> => pool.end();
  return { bullmq, connection: pool, factory: bullmq.createPostgresBackend, end } as unknown as Backend;
}

type Producer = { queue: Queue; close(): Promise<void> };

export function openQueues(settings: QueueSettings): Queues {
  const warn = warnOf('The queue is out of reach');
  const onError = (error: unknown): void => void (closed || warn(error));
  const fullName = (name: QueueName): string => `${settings.namespace ?? 'belay'}-${name}`;
  const producers = new Map<QueueName, Promise<Producer>>();
  const consumers = new Set<Worker>();
  const unsent = new Set<Promise<unknown>>();
  let closed = false;

  async function openProducer(name: QueueName): Promise<Producer> {
    const { bullmq, connection, factory, end } = await openBackend(settings);
    const options = {
      connection,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      // Nothing reads the log of events.
      streams: { events: { maxLen: 100 } },
    };
    const queue = new bullmq.Queue(fullName(name), options, factory).on('error', onError);
    return { queue, close: () => queue.close().finally(end) };
  }

  async function send(name: QueueName, jobs: object[]): Promise<void> {
    const producer = producers.get(name) ?? openProducer(name);
    producers.set(name, producer);
    try {
      const { queue } = await producer;
      // On Postgres, addBulk makes and drops two temporary tables for each call.
      for (const data of jobs) await queue.add(name, data);
    } catch (error) {
      onError(error);
      // One whose first connection failed never tries again.
      if (producers.get(name) === producer && producers.delete(name)) await (await producer).close();
    }
  }

  /** Ends at the first error, as BullMQ would ask a Postgres that is starting up again without a pause. */
  async function consumeOnce(name: QueueName, slots: number, handle: () => Promise<void>): Promise<void> {
    const { bullmq, connection, factory, end } = await openBackend(settings);
    if (closed) return end();
    const options = { connection, concurrency: slots, autorun: false, drainDelay: WAIT_SECONDS };
    const consumer = new bullmq.Worker(
      fullName(name),
      handle,
      { ...options, runRetryDelay: REOPEN_MS },
      factory,
    ).on('error', onError);
    consumers.add(consumer);
    try {
      await consumer.waitUntilReady();
      await Promise.race([consumer.run(), once(consumer, 'error')]);
    } finally {
      consumers.delete(consumer);
      await consumer.close(true).finally(end);
    }
  }

  async function closeAll(): Promise<void> {
    await Promise.allSettled([...unsent, ...[...consumers].map((consumer) => consumer.close())]);
    await Promise.allSettled(
      [...producers.values()].map(async (producer) => {
        const { queue, close } = await producer;
        if (settings.namespace) await queue.obliterate({ force: true });
        await close();
      }),
    );
  }

  return {
    add(name, jobs) {
      if (jobs.length === 0 || closed || unsent.size >= MOST_UNSENT) return;
      const sending: Promise<unknown> = send(name, jobs)
        .catch(onError)
        .finally(() => unsent.delete(sending));
      unsent.add(sending);
    },
    async consume(name, slots, handle) {
      for (; !closed; await setTimeout(REOPEN_MS, null, { ref: false }))
        await consumeOnce(name, slots, handle).catch(onError);
    },
    async close() {
      closed = true;
      await Promise.race([closeAll(), setTimeout(CLOSING_MS, null, { ref: false })]);
    },
  };
}

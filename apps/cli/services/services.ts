import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { messageOf, Outage, Refusal } from '#core/errors';
import { isUnreachable } from '#store/database';
import { migrate } from '#store/migrate';
import { checkSecret } from '#store/secret-check';
import { openStore, type Store } from '#store/store';
import { startWebhooks } from '#workers/webhooks';
import { startWorker } from '#workers/worker';
import { HOME, instanceSecret, packaged } from '../home';
import type { DatabaseHold } from './database';

const DEFAULT_SLOTS = 16;
const RETRY_MS = 500;

export type Services = { store: Store; stop(): Promise<void> };
export type ServiceOptions = {
  /** With 0, there is no worker. */
  slots?: number;
  labels?: string[];
  only?: string[];
  namespace?: string;
  /** Replaces the secret that the database knows. */
  newSecret?: boolean;
};

async function startOnce(database: DatabaseHold, options: ServiceOptions): Promise<Services> {
  const { slots = DEFAULT_SLOTS, labels, only, namespace, newSecret } = options;
  await migrate(database.url, packaged('prisma/migrations'));
  const store = openStore({
    databaseUrl: database.url,
    redisUrl: process.env.REDIS_URL,
    secret: instanceSecret(),
    namespace,
  });
  try {
    await checkSecret(store, newSecret);
    const folders = { folder: join(HOME, 'work'), examplesFolder: packaged('examples') };
    const worker = slots > 0 ? await startWorker({ store, slots, labels, only, ...folders }) : undefined;
    const webhooks = worker && startWebhooks(store);
    return {
      store,
      async stop() {
        await Promise.all([worker?.stop(), webhooks?.stop()]);
        await store.close();
        await database.release();
      },
    };
  } catch (error) {
    await store.close();
    throw error;
  }
}

/**
 * Migrates the database and starts a worker in this process. Stopping also releases the database.
 * It waits for a Postgres that is restarting, though not for long where the address may be wrong.
 */
export async function startServices(database: DatabaseHold, options: ServiceOptions = {}): Promise<Services> {
  const deadline = Date.now() + (process.env.DATABASE_URL ? 10_000 : 60_000);
  for (; ; await setTimeout(RETRY_MS)) {
    try {
      return await startOnce(database, options);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
      if (!isUnreachable(cause) || Date.now() > deadline)
        throw new Outage(`Cannot use the database: ${cause}`);
    }
  }
}

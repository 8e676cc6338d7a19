import pg from 'pg';
import { CONNECTING, type Transaction } from './database';
import { Prisma } from './generated/client';

const CHANNEL = 'belay';
const RECONNECT_MS = 1000;

/** Says only what to look at again. `all` follows a lost connection, during which anything may have changed. */
export type StoreEvent = {
  kind: 'study' | 'log' | 'cancel' | 'errand' | 'work' | 'token' | 'all';
  id: string;
  /** What an errand that is not yet done is doing. */
  progress?: string;
};

export function announcement(event: StoreEvent): Prisma.Sql {
  return Prisma.sql`SELECT pg_notify(${CHANNEL}, ${JSON.stringify(event)})`;
}

/** Inside a transaction, listeners hear of it once that commits. */
export async function announce(db: Transaction, event: StoreEvent): Promise<void> {
  await db.$executeRaw(announcement(event));
}

export type Events = {
  /** Resolves, once events are being heard, to a function that ends the subscription. */
  subscribe(listener: (event: StoreEvent) => void): Promise<() => void>;
  close(): Promise<void>;
};

/** All subscribers of a process share one connection, opened for the first of them. */
export function openEvents(url: string): Events {
  const listeners = new Set<(event: StoreEvent) => void>();
  let connection: Promise<pg.Client> | undefined;
  let closed = false;

  function emit(event: StoreEvent): void {
    for (const listener of listeners) listener(event);
  }

  async function connect(): Promise<pg.Client> {
    const client = new pg.Client({ connectionString: url, ...CONNECTING });
    client.on('notification', ({ payload = '' }) => emit(JSON.parse(payload)));
    client.on('error', () => {});
    client.on('end', () => {
      setTimeout(async () => {
        if (closed) return;
        connection = connect();
        await connection;
        emit({ kind: 'all', id: '' });
      }, RECONNECT_MS).unref();
    });
    await client
      .connect()
      .then(() => client.query(`LISTEN ${CHANNEL}`))
      .catch(() => client.end());
    return client;
  }

  return {
    async subscribe(listener) {
      listeners.add(listener);
      connection ??= connect();
      await connection;
      return () => listeners.delete(listener);
    },
    async close() {
      closed = true;
      await (await connection)?.end();
    },
  };
}

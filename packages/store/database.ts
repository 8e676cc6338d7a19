import { PrismaPg } from '@prisma/adapter-pg';
import type { ITXClientDenyList } from '@prisma/client/runtime/client';
import pg from 'pg';
import { messageOf } from '#core/errors';
import { type Prisma, PrismaClient } from './generated/client';
import { rowsOf, statementName, storable } from './sql';

/** A connection to a server that has gone silent fails, and does not wait for ever. */
export const CONNECTING = {
  keepAlive: true,
  keepAliveInitialDelayMillis: 10_000,
  connectionTimeoutMillis: 30_000,
} satisfies pg.ClientConfig;

/** Postgres ends the transaction of a process that freezes inside it, and so frees its locks. */
const IDLE_IN_TRANSACTION_MS = 45_000;

export function openPool(url: string, max: number, settings: pg.PoolConfig = {}): pg.Pool {
  const pool = new pg.Pool({
    ...CONNECTING,
    ...settings,
    connectionString: url,
    max,
    idle_in_transaction_session_timeout: IDLE_IN_TRANSACTION_MS,
  });
  // A connection that breaks is dropped by the pool; unheard, its error would end the process.
  return pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
}

/** Lends one connection. A transaction that is still open at the end is rolled back. */
export async function withClient(url: string, use: (client: pg.Client) => Promise<void>): Promise<void> {
  const client = new pg.Client({ ...CONNECTING, connectionString: url }).on('error', () => {});
  await client.connect();
  await use(client).finally(() => client.end());
}

const UNREACHABLE =
  /Can't reach database|ECONNRE(FUSED|SET)|closed the connection|Connection terminated|terminating connection|not queryable|database system is|too many clients|could not extend file/i;

/** Whether an error says that Postgres was away or full. Prisma passes some of these on as text alone. */
export function isUnreachable(error: unknown): boolean {
  return UNREACHABLE.test(messageOf(error));
}

export type Database = PrismaClient & {
  /** Runs one statement, at a fraction of what Prisma spends on it. */
  $direct<Row = never>(statement: Prisma.Sql): Promise<Row[]>;
  /** For statements that are sent one behind the other, without waiting for the answers. */
  $pool: pg.Pool;
};
export type Transaction = Omit<PrismaClient, ITXClientDenyList>;

export function openDatabase(url: string): Database {
  const pool = openPool(url, 10, { pipeline: true });
  const client = new PrismaClient({
    adapter: new PrismaPg(pool, {
      disposeExternalPool: true,
      statementNameGenerator: statementName,
    }),
    transactionOptions: { maxWait: 30_000, timeout: 120_000 },
  });
  const extended = client.$extends({
    client: { $direct: (statement: Prisma.Sql) => rowsOf(pool, statement), $pool: pool },
    query: { $allModels: { $allOperations: ({ args, query }) => query(storable(args)) } },
  });
  // The type that Prisma derives is slow to check.
  return extended as unknown as Database;
}

/** Prisma's JSON input type has no room for optional keys, which serialise well enough. */
export function json(value: object): Prisma.InputJsonValue {
  return value as Prisma.InputJsonValue;
}

import type { Transaction } from './database';
import { Prisma } from './generated/client';

/** A query's rows, in its order, as one JSON value. */
export function asJson(query: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(SELECT coalesce(json_agg(row), '[]') FROM (${query}) row)`;
}

/**
 * A query's rows, sent as one JSON text. For thousands of rows that takes a fifth of the time
 * that Prisma needs to convert them cell by cell.
 */
export async function jsonRows<Row>(db: Transaction, query: Prisma.Sql): Promise<Row[]> {
  const [{ rows }] = await db.$queryRaw<[{ rows: string }]>`SELECT ${asJson(query)}::text AS rows`;
  return JSON.parse(rows);
}

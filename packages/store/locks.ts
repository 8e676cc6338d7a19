import type { Transaction } from './database';

/** Until the transaction ends, any other that asks for this name waits. */
export async function lockName(tx: Transaction, name: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${name}, 0))`;
}

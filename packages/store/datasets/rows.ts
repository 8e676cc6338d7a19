import type { Item } from '#core/dataset/item';
import { NotFound } from '#core/errors';
import type { Transaction } from '../database';
import type { DatasetVersion } from '../generated/client';
import { lockName } from '../locks';

/** Rows in one statement. It bounds the memory that a large dataset takes. */
const BATCH = 500;

export function* batches<Member>(members: Iterable<Member>): Generator<Member[]> {
  let batch: Member[] = [];
  for (const member of members) {
    if (batch.push(member) < BATCH) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

export function noSuchDataset(name: string): NotFound {
  return new NotFound(
    `There is no dataset named "${name}". Upload it under Datasets, or with \`belay dataset add\`.`,
  );
}

/** Until the transaction ends, nobody else adds a version to this dataset, splits it or deletes it. */
export async function lockDataset(tx: Transaction, name: string): Promise<void> {
  await lockName(tx, `dataset ${name}`);
}

/** Without `version`, the latest. */
export async function readVersion(db: Transaction, name: string, version?: number): Promise<DatasetVersion> {
  const row = await db.datasetVersion.findFirst({ where: { name, version }, orderBy: { version: 'desc' } });
  if (row) return row;
  if (!(await db.dataset.count({ where: { name } }))) throw noSuchDataset(name);
  throw new NotFound(`The dataset "${name}" has no version ${version}.`);
}

/**
 * The items with these ids, in order, as JSON Lines. Each is looked up by its key: a join would read the
 * whole table for each batch.
 */
export async function itemLines(db: Transaction, ids: number[]): Promise<string> {
  const [{ lines }] = await db.$queryRaw<[{ lines: string | null }]>`
    SELECT string_agg((SELECT body FROM "DatasetItem" WHERE id = wanted.id) || E'\\n', '' ORDER BY place) AS lines
    FROM unnest(${ids}::int[]) WITH ORDINALITY AS wanted(id, place)`;
  return lines ?? '';
}

export async function readItems(db: Transaction, ids: number[]): Promise<Item[]> {
  return (await itemLines(db, ids))
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

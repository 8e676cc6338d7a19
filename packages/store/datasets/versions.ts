import { asText, type Item, type ItemContent, likeness, withoutRowId } from '#core/dataset/item';
import { Refusal } from '#core/errors';
import { LIMITS, refuseAbove } from '#core/formats/datasets/table';
import type { SavedDataset } from '#core/views/dataset';
import { sha256 } from '../blobs';
import type { Database, Transaction } from '../database';
import { batches, lockDataset } from './rows';

/** An item's id starts with the likeness of the input that it was first stored with. */
export const LIKENESS_LENGTH = 12;

function likenessOf(value: unknown): string {
  return sha256(likeness(value)).slice(0, LIKENESS_LENGTH);
}

/** Gives each content an id that follows from its input and is not among `taken`. */
export function* identify(contents: Iterable<ItemContent>, taken = new Set<string>()): Generator<Item> {
  const copies = new Map<string, number>();
  for (const content of contents) {
    const stem = likenessOf(withoutRowId(content.input)) + sha256(JSON.stringify(content.input)).slice(0, 4);
    let id: string;
    do {
      const copy = (copies.get(stem) ?? 0) + 1;
      copies.set(stem, copy);
      id = copy === 1 ? stem : `${stem}-${copy}`;
    } while (taken.has(id));
    yield { id, ...content };
  }
}

function bodyOf({ id, input, expected, alsoAccepted, assertions, metadata, fixture }: Item): string {
  return JSON.stringify({ id, input, expected, alsoAccepted, assertions, metadata, fixture });
}

function wordsOf(value: unknown): string {
  return typeof value === 'object' && value ? Object.values(value).map(wordsOf).join('\n') : asText(value);
}

function searchable({ id, input, expected, alsoAccepted, assertions, metadata, fixture }: Item): string {
  const values = [
    id,
    input,
    expected,
    alsoAccepted,
    assertions.map(({ value }) => value),
    metadata,
    fixture?.map(({ path }) => path),
  ];
  return wordsOf(values).toLowerCase().replaceAll('\0', '');
}

/** Returns the row of each item, and the names of their inputs. An item that an earlier version has is not stored again. */
export async function storeItems(
  tx: Transaction,
  name: string,
  items: Iterable<Item>,
): Promise<{ itemIds: number[]; inputs: string[] }> {
  type Stored = { id: number; hash: string };
  const stored = await tx.$queryRaw<Stored[]>`SELECT id, hash FROM "DatasetItem" WHERE name = ${name}`;
  const rowOf = new Map(stored.map(({ id, hash }) => [hash, id]));
  const itemIds: number[] = [];
  const inputs = new Set<string>();
  for (const batch of batches(items)) {
    const rows = batch.map((item) => {
      for (const input of Object.keys(item.input)) inputs.add(input);
      const body = bodyOf(item);
      return { item, body, hash: sha256(body).slice(0, 32) };
    });
    const fresh = rows.filter(({ hash }) => !rowOf.has(hash));
    const added = await tx.$queryRaw<Stored[]>`
      INSERT INTO "DatasetItem" (name, key, hash, likeness, label, body, words)
      SELECT ${name}, * FROM unnest(
        ${fresh.map(({ item }) => item.id)}::text[],
        ${fresh.map(({ hash }) => hash)}::text[],
        ${fresh.map(({ item }) => likenessOf(item.fixture ?? withoutRowId(item.input)))}::text[],
        ${fresh.map(({ item }) => likenessOf(item.expected))}::text[],
        ${fresh.map(({ body }) => body)}::text[],
        ${fresh.map(({ item }) => searchable(item))}::text[])
      RETURNING id, hash`;
    for (const { id, hash } of added) rowOf.set(hash, id);
    itemIds.push(...rows.map(({ hash }) => rowOf.get(hash) as number));
  }
  refuseAbove(inputs.size, LIMITS.columns, 'input');
  return { itemIds, inputs: [...inputs] };
}

/** Makes a version, unless the latest has just these items. The caller holds the dataset's lock. */
export async function addVersion(
  tx: Transaction,
  draft: { name: string; itemIds: number[]; inputs: string[]; note: string },
): Promise<SavedDataset> {
  const { name, itemIds, inputs, note } = draft;
  const count = itemIds.length;
  if (count === 0) throw new Refusal('A dataset needs at least one item.');
  const [latest] = await tx.$queryRaw<{ version: number; same: boolean }[]>`
    SELECT version, "itemIds" = ${itemIds}::int[] AS same FROM "DatasetVersion"
    WHERE name = ${name} ORDER BY version DESC LIMIT 1`;
  if (latest?.same) return { name, version: latest.version, count, changed: false };
  const version = (latest?.version ?? 0) + 1;
  await tx.$executeRaw`INSERT INTO "DatasetVersion" (name, version, "itemIds", count, inputs, note)
    VALUES (${name}, ${version}, ${itemIds}::int[], ${count}, ${inputs}::text[], ${note})`;
  return { name, version, count, changed: true };
}

/** Stores items as a dataset's next version. `sources` are the SHA-256 hashes of the files that held them. */
export function saveDataset(
  db: Database,
  {
    name,
    items,
    sources = [],
    note = 'Uploaded',
  }: { name: string; items: Iterable<ItemContent>; sources?: string[]; note?: string },
): Promise<SavedDataset> {
  return db.$transaction(async (tx) => {
    await lockDataset(tx, name);
    const earlier = await tx.dataset.findUnique({ where: { name } });
    const all = { sources: [...new Set([...(earlier?.sources ?? []), ...sources])] };
    await tx.dataset.upsert({ where: { name }, create: { name, ...all }, update: all });
    return addVersion(tx, { name, note, ...(await storeItems(tx, name, identify(items))) });
  });
}

import { detectableGain, detectableSentence } from '#core/dataset/detectable';
import type { DatasetSpec } from '#core/study/dataset';
import type { ItemPage, SplitPreview, VersionListing } from '#core/views/dataset';
import type { Database } from '../database';
import { planSplits } from './freeze';
import { batches, itemLines, noSuchDataset, readItems, readVersion } from './rows';

async function listings(db: Database, name?: string): Promise<VersionListing[]> {
  const rows = await db.datasetVersion.findMany({
    where: { name },
    omit: { itemIds: true },
    include: { studies: { select: { study: { select: { id: true, name: true } } } } },
    orderBy: [{ createdAt: 'desc' }, { version: 'desc' }],
  });
  return rows.map((row) => ({
    ...row,
    createdAt: row.createdAt.toISOString(),
    studies: row.studies.map(({ study }) => study),
  }));
}

/** Each dataset's latest version, with the studies of all its versions; the last changed comes first. */
export async function listDatasets(db: Database): Promise<VersionListing[]> {
  const datasets = new Map<string, VersionListing>();
  for (const listing of await listings(db)) {
    const other = datasets.get(listing.name);
    const latest = other && other.version > listing.version ? other : listing;
    datasets.set(listing.name, { ...latest, studies: [...(other?.studies ?? []), ...listing.studies] });
  }
  return [...datasets.values()];
}

/** Newest first. */
export async function listVersions(db: Database, name: string): Promise<VersionListing[]> {
  const versions = await listings(db, name);
  if (versions.length === 0) throw noSuchDataset(name);
  return versions.sort((a, b) => b.version - a.version);
}

/** A page of the items whose values hold `search`, in any case. */
export async function browseItems(
  db: Database,
  name: string,
  {
    version: asked,
    search,
    offset,
    limit,
  }: { version?: number; search?: string; offset: number; limit: number },
): Promise<ItemPage> {
  const { version, itemIds } = await readVersion(db, name, asked);
  let ids = itemIds;
  if (search) {
    const rows = await db.$queryRaw<{ id: number }[]>`
      SELECT id FROM "DatasetItem" WHERE name = ${name} AND strpos(words, ${search.toLowerCase()}) > 0`;
    const found = new Set(rows.map(({ id }) => id));
    ids = ids.filter((id) => found.has(id));
  }
  return { version, total: ids.length, items: await readItems(db, ids.slice(offset, offset + limit)) };
}

/** A version as JSON Lines, which an upload reads back. */
export async function downloadDataset(
  db: Database,
  name: string,
  version?: number,
): Promise<ReadableStream<Uint8Array>> {
  const pending = batches((await readVersion(db, name, version)).itemIds);
  return new ReadableStream(
    {
      async pull(stream) {
        const { done, value } = pending.next();
        if (done) return stream.close();
        stream.enqueue(Buffer.from(await itemLines(db, value)));
      },
    },
    // The next batch is read while this one is sent.
    { highWaterMark: 2 },
  );
}

export async function previewSplits(db: Database, spec: DatasetSpec): Promise<SplitPreview> {
  const { version, fit, validation, test, notes } = await planSplits(db, spec);
  return {
    version,
    counts: { fit: fit.length, validation: validation.length, test: test.length },
    detectable: test.length > 0 ? detectableGain(test.length) : null,
    notes: [detectableSentence(test.length), ...notes],
  };
}

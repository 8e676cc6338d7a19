import { asText, type Item, SPLITS } from '#core/dataset/item';
import { dealSplits, splitNamed } from '#core/dataset/splits';
import { messageOf, Refusal } from '#core/errors';
import type { Split } from '#core/search/types';
import type { DatasetSpec } from '#core/study/dataset';
import type { Transaction } from '../database';
import { Prisma } from '../generated/client';
import type { Store } from '../store';
import { batches, lockDataset, readItems, readVersion } from './rows';
import { LIKENESS_LENGTH } from './versions';

export type FrozenDataset = {
  name: string;
  version: number;
  /** For SearchConfig. Without a split every item is fit, and the study may set `repeats`. */
  counts: Record<Split, number> & { repeats?: number };
  /** The names of the inputs. */
  inputs: string[];
  /** SHA-256, in hex, of each file that holds expected answers of this dataset. */
  sources: string[];
  /** What a person should know about how the splits were dealt. */
  notes: string[];
};

async function namedSplits(db: Transaction, ids: number[], column: string): Promise<Split[]> {
  const named: Split[] = [];
  for (const batch of batches(ids)) {
    for (const { metadata } of await readItems(db, batch)) {
      const key = Object.keys(metadata).find((name) => name.toLowerCase() === column.toLowerCase());
      try {
        if (key === undefined) throw new Refusal('its metadata has no such column');
        named.push(splitNamed(asText(metadata[key])));
      } catch (error) {
        throw new Refusal(`Item ${named.length + 1} cannot be split by "${column}": ${messageOf(error)}.`);
      }
    }
  }
  return named;
}

type Plan = Record<Split, number[]> & {
  version: number;
  notes: string[];
  ledger: Record<Split, string[]> & { name: string; setting: string };
};

/** The splits that a study would get now, as item rows. Changes nothing. */
export async function planSplits(
  db: Transaction,
  { name, version: asked, split, seed = 0 }: DatasetSpec,
): Promise<Plan> {
  const { version, itemIds } = await readVersion(db, name, asked);
  const setting = JSON.stringify([seed, split], ['column', ...SPLITS]);
  const before = await db.splitLedger.findFirst({ where: { name, setting } });
  const dealt = new Map(SPLITS.flatMap((to) => (before?.[to] ?? []).map((input) => [input, to] as const)));
  const rows = await db.$queryRaw<{ first: string; likeness: string; label: string }[]>`
    SELECT left(key, ${LIKENESS_LENGTH}::int) AS first, likeness, label
    FROM unnest(${itemIds}::int[]) WITH ORDINALITY AS wanted(id, place)
    JOIN "DatasetItem" USING (id) ORDER BY place`;
  const named =
    typeof split === 'object' && 'column' in split ? await namedSplits(db, itemIds, split.column) : [];
  const splits = dealSplits(
    rows.map(({ first, likeness, label }, row) => ({
      group: likeness,
      label,
      // A corrected item follows the input that it was first stored with.
      earlier: dealt.get(likeness) ?? dealt.get(first),
      named: named[row],
    })),
    split,
    seed,
  );
  const plan: Plan = { ...splits, version, ledger: { name, setting, fit: [], validation: [], test: [] } };
  for (const to of SPLITS) {
    for (const row of splits[to]) {
      const { first, likeness } = rows[row] as (typeof rows)[number];
      for (const input of [likeness, first]) if (!dealt.has(input)) dealt.set(input, to);
    }
    plan[to] = splits[to].map((row) => itemIds[row] as number);
  }
  for (const [input, to] of dealt) plan.ledger[to].push(input);
  return plan;
}

/** Fixes a study's version and splits. A second call gives the same answer. */
export function freezeDataset({ db }: Store, studyId: string, spec: DatasetSpec): Promise<FrozenDataset> {
  const { name } = spec;
  return db.$transaction(async (tx) => {
    await lockDataset(tx, name);
    let frozen = await tx.studyDataset.findUnique({ where: { studyId } });
    if (!frozen) {
      const { ledger, ...plan } = await planSplits(tx, spec);
      await tx.splitLedger.deleteMany({ where: { name, setting: ledger.setting } });
      await tx.splitLedger.createMany({ data: ledger });
      frozen = { studyId, name, ...plan };
      await tx.studyDataset.createMany({ data: frozen });
    }
    const { version, fit, validation, test, notes } = frozen;
    const { inputs, dataset } = await tx.datasetVersion.findFirstOrThrow({
      where: { name, version },
      select: { inputs: true, dataset: true },
    });
    const counts = { fit: fit.length, validation: validation.length, test: test.length };
    const repeats = test.length === 0 && spec.repeats ? { repeats: spec.repeats } : {};
    return { name, version, counts: { ...counts, ...repeats }, inputs, sources: dataset.sources, notes };
  });
}

/** The items at these positions (from 0) of a study's split, in the order asked. A position may repeat. */
export async function itemsAt(
  db: Transaction,
  studyId: string,
  split: Split,
  positions: number[],
): Promise<Item[]> {
  // The slice unpacks the stored array once, and not for each position.
  const [{ ids }] = await db.$queryRaw<[{ ids: number[] }]>`
    SELECT to_json(ARRAY(SELECT (SELECT ${Prisma.raw(split)}[:] FROM "StudyDataset" WHERE "studyId" = ${studyId})[at + 1]
      FROM unnest(${positions}::int[]) WITH ORDINALITY AS wanted(at, place) ORDER BY place)) AS ids`;
  const items = await readItems(db, ids);
  if (items.length !== positions.length)
    throw new Error(`Study ${studyId} lacks some of these ${split} items.`);
  return items;
}

/** A few of the fit items that a study would get now, to try an evaluator on. */
export async function sampleFit(
  { db }: Store,
  spec: DatasetSpec,
  size: number,
): Promise<Pick<FrozenDataset, 'inputs' | 'sources'> & { items: Item[] }> {
  const { version, fit } = await planSplits(db, spec);
  const { inputs, dataset } = await db.datasetVersion.findFirstOrThrow({
    where: { name: spec.name, version },
    select: { inputs: true, dataset: true },
  });
  return { inputs, sources: dataset.sources, items: await readItems(db, fit.slice(0, size)) };
}

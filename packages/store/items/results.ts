import type { Changes, Split } from '#core/search/types';
import type { Metrics } from '#core/study/objective';
import type { Grade, ItemResult } from '#core/views/items';
import type { Database } from '../database';
import { batches } from '../datasets/rows';
import { Prisma } from '../generated/client';
import { jsonRows } from '../json-rows';
import { identifiers, storable } from '../sql';
import type { Claim } from '../studies/steps';

export type PlacedResult = ItemResult & { split: Split; position: number };

/** Stores the results of one run, once however often its step is tried. */
export async function recordResults(
  db: Database,
  { studyId, number: step }: Claim,
  { run, treeHash, split }: { run: number; treeHash: string; split: Split },
  results: Omit<PlacedResult, 'id' | 'split'>[],
): Promise<void> {
  const rows = results
    .map(({ output, transcript, stages, ...row }) => ({ ...row, shown: { output, transcript, stages } }))
    // Steps that run at once then lock the tallies in the same order.
    .sort((a, b) => a.position - b.position);
  await db.$transaction(async (tx) => {
    if (await tx.itemResult.count({ where: { studyId, treeHash, split, step, run } })) return;
    for (const batch of batches(rows)) {
      await tx.$executeRaw`
        WITH added AS (
          INSERT INTO "ItemResult" ("studyId", step, run, "treeHash", split, position, score, passed, metrics, grades, shown)
          SELECT ${studyId}, ${step}, ${run}, ${treeHash}, ${split}, position, score, passed, metrics, grades, shown
          FROM json_populate_recordset(null::"ItemResult", ${JSON.stringify(storable(batch))}::json)
          RETURNING id, position, passed)
        INSERT INTO "ItemTally" AS tally ("studyId", split, position, runs, passes, "latestId")
        SELECT ${studyId}, ${split}, position, count(*), count(*) FILTER (WHERE passed), max(id)
        FROM added GROUP BY position ORDER BY position
        ON CONFLICT ("studyId", split, position) DO UPDATE SET runs = tally.runs + excluded.runs,
          passes = tally.passes + excluded.passes, "latestId" = excluded."latestId"`;
    }
  });
}

/** The hash under which a tree was last measured; null if it never was. */
export async function measuredHash(db: Database, studyId: string, tree: Changes): Promise<string | null> {
  const row = await db.measurement.findFirst({
    where: { studyId, tree: { equals: tree } },
    orderBy: { id: 'desc' },
    select: { treeHash: true },
  });
  return row?.treeHash ?? null;
}

/** A query for a tree's latest result on each item of a split: its id, its position and these columns. */
export function latest(
  studyId: string,
  treeHash: string | null,
  split: Split,
  columns: (keyof ItemResult)[],
): Prisma.Sql {
  return Prisma.sql`SELECT DISTINCT ON (position) id, position, ${identifiers(columns)} FROM "ItemResult"
    WHERE "studyId" = ${studyId} AND "treeHash" = ${treeHash} AND split = ${split} ORDER BY position, id DESC`;
}

export async function readResults(
  db: Database,
  studyId: string,
  ids: number[],
): Promise<Map<number, PlacedResult>> {
  const rows = await db.$queryRaw<(PlacedResult & { shown: object })[]>`
    SELECT id, split, position, score, passed, metrics, grades, shown FROM "ItemResult"
    WHERE "studyId" = ${studyId} AND id = ANY(${ids})`;
  return new Map(rows.map(({ shown, ...row }) => [row.id, { ...row, ...shown }]));
}

/** More than the climb ever runs of the fit split. */
const MOST_ANALYSED = 2000;

/** What the scorers said of a tree's fit items. */
export function fitGrades(
  db: Database,
  studyId: string,
  treeHash: string | null,
): Promise<{ id: number; position: number; grades: Grade[] }[]> {
  return jsonRows(db, Prisma.sql`${latest(studyId, treeHash, 'fit', ['grades'])} LIMIT ${MOST_ANALYSED}`);
}

/** A tree's mean metrics on a split; null until it has run on `items` of it, since a sample may be all failures. */
export async function meanMetrics(
  db: Database,
  studyId: string,
  treeHash: string,
  split: Split,
  items: number,
): Promise<Metrics | null> {
  const [{ metrics }] = await db.$queryRaw<[{ metrics: Metrics | null }]>`
    SELECT json_object_agg(key, mean) AS metrics FROM (
      SELECT key, avg(value::float) AS mean
      FROM (${latest(studyId, treeHash, split, ['metrics'])}) last, jsonb_each_text(metrics)
      GROUP BY key HAVING count(*) >= ${items}) means`;
  return metrics;
}

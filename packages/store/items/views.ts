import { Refusal } from '#core/errors';
import { confusionOf, groupFailures, rankStages } from '#core/scorers/groups';
import type { Changes, Split } from '#core/search/types';
import type {
  FailureAnalysis,
  ItemComparison,
  ItemFilter,
  NeverRight,
  Page,
  ShownItem,
  SplitReport,
} from '#core/views/items';
import type { Database } from '../database';
import { itemsAt } from '../datasets/freeze';
import type { Prisma } from '../generated/client';
import { lockName } from '../locks';
import { candidateTree } from '../studies/candidate-rows';
import { readStudy, type StudyRow } from '../studies/rows';
import { fitGrades, latest, measuredHash, type PlacedResult, readResults } from './results';

const MOST_GROUPS = 30;
const EXAMPLES = 5;
/** Paging through the test results is one look, not one for each page. */
const LOOK_MINUTES = 10;

export type Shown = { item: ShownItem; result: PlacedResult };
type Query = Page & { filter: ItemFilter };

/** Results by id, each with its item. */
export async function withItems(
  db: Database,
  studyId: string,
  ids: number[],
): Promise<(id: number) => Shown> {
  const results = [...(await readResults(db, studyId, ids)).values()];
  const shown = new Map<number, Shown>();
  for (const split of new Set(results.map((result) => result.split))) {
    const own = results.filter((result) => result.split === split);
    const items = await itemsAt(
      db,
      studyId,
      split,
      own.map(({ position }) => position),
    );
    for (const [index, { id, input, expected }] of items.entries()) {
      const result = own[index] as PlacedResult;
      shown.set(result.id, { result, item: { id, input, expected, split, position: result.position } });
    }
  }
  return (id) => shown.get(id) as Shown;
}

async function compare(
  db: Database,
  { id: studyId, spec }: StudyRow,
  trees: [Changes, Changes | null],
  split: Split,
  { filter, offset, limit }: Query,
): Promise<ItemComparison> {
  const [own = null, parent = null] = await Promise.all(
    trees.map((tree) => tree && measuredHash(db, studyId, tree)),
  );
  const upward = spec.objective.goal === 'maximize' ? 1 : -1;
  type Row = { id: number; parentId: number | null; change: ItemComparison['items'][number]['change'] };
  const scores = (treeHash: string | null): Prisma.Sql =>
    latest(studyId, treeHash, split, ['score', 'passed']);
  // Postgres expects one row of a tree that it has no statistics on, and would join two of them in quadratic time.
  const [{ page, ...counts }] = await db.$queryRaw<[ItemComparison['counts'] & { page: Row[] | null }]>`
    WITH sides AS (SELECT true AS own, * FROM (${scores(own)}) own UNION ALL SELECT false, * FROM (${scores(parent)}) parent),
    rises AS (
      SELECT position, max(id) FILTER (WHERE own) AS id, max(id) FILTER (WHERE NOT own) AS "parentId",
        bool_or(own AND passed) AS passed,
        (max(score) FILTER (WHERE own) - max(score) FILTER (WHERE NOT own)) * ${upward} AS rise
      FROM sides GROUP BY position HAVING bool_or(own)),
    pairs AS (
      SELECT id, "parentId", position, passed,
        CASE WHEN rise > 1e-9 THEN 'fixed' WHEN rise < -1e-9 THEN 'broken' WHEN rise IS NOT NULL THEN 'same' END AS change
      FROM rises)
    SELECT count(*)::int AS "all", count(*) FILTER (WHERE NOT passed)::int AS failed,
      count(*) FILTER (WHERE change = 'fixed')::int AS fixed, count(*) FILTER (WHERE change = 'broken')::int AS broken,
      (SELECT json_agg(rows) FROM (
        SELECT * FROM pairs WHERE ${filter} IN ('all', change) OR (${filter} = 'failed' AND NOT passed)
        ORDER BY nullif(change, 'same'), position OFFSET ${offset} LIMIT ${limit}) rows) AS page
    FROM pairs`;
  const rows = page ?? [];
  const shown = await withItems(
    db,
    studyId,
    rows.flatMap(({ id, parentId }) => [id, parentId ?? id]),
  );
  return {
    counts,
    items: rows.map(({ id, parentId, change }) => ({
      ...shown(id),
      change,
      parent: parentId === null ? null : shown(parentId).result,
    })),
  };
}

/** A candidate's latest result on each item, beside its parent's: the broken first, then the fixed. */
export async function candidateItems(
  db: Database,
  studyId: string,
  number: number,
  query: Query & { split: Exclude<Split, 'test'> },
): Promise<ItemComparison> {
  const study = await readStudy(db, studyId);
  const tree = await candidateTree(db, studyId, number);
  return compare(db, study, [tree, number === 0 ? null : tree.slice(0, -1)], query.split, query);
}

/** The patch beside the baseline on the test split. Reading it is counted. */
export async function testItems(
  db: Database,
  studyId: string,
  by: string,
  query: Query,
): Promise<ItemComparison> {
  const study = await readStudy(db, studyId);
  if (!study.items?.counts.test) throw new Refusal('This study has no test split.');
  if (study.status !== 'finished')
    throw new Refusal('The test split stays closed until the study has ended.');
  await db.$transaction(async (tx) => {
    await lockName(tx, `looks ${studyId}`);
    await tx.$executeRaw`INSERT INTO "TestLook" ("studyId", by) SELECT ${studyId}, ${by} WHERE NOT EXISTS (
      SELECT FROM "TestLook" WHERE "studyId" = ${studyId} AND by = ${by}
        AND "createdAt" > now() - ${LOOK_MINUTES} * interval '1 minute')`;
  });
  return compare(db, study, [study.progress.patch, []], 'test', query);
}

export async function splitsOf(
  db: Database,
  { id: studyId, items, progress }: StudyRow,
): Promise<SplitReport> {
  const { fit = 0, validation = 0, test = 0 } = items?.counts ?? {};
  return {
    sizes: { fit, validation, test },
    scores: progress.splits ?? [],
    looks: { measured: progress.testLooks ?? 0, read: await db.testLook.count({ where: { studyId } }) },
  };
}

export async function splitReport(db: Database, studyId: string): Promise<SplitReport> {
  return splitsOf(db, await readStudy(db, studyId));
}

export async function analyseFailures(
  db: Database,
  studyId: string,
  number: number,
): Promise<FailureAnalysis> {
  const tree = await candidateTree(db, studyId, number);
  const results = await fitGrades(db, studyId, await measuredHash(db, studyId, tree));
  const groups = groupFailures(results).slice(0, MOST_GROUPS);
  const idAt = new Map(results.map(({ position, id }) => [position, id]));
  const examples = groups.map(({ positions }) =>
    positions.slice(0, EXAMPLES).map((at) => idAt.get(at) as number),
  );
  const shown = await withItems(db, studyId, examples.flat());
  return {
    items: results.length,
    groups: groups.map((group, index) => ({
      ...group,
      examples: (examples[index] ?? [])
        .map(shown)
        .map(({ item, result }) => ({ item, output: result.output })),
    })),
    confusion: confusionOf(results),
    stages: rankStages(results),
  };
}

/** Fit and validation items that were run more than once and never passed, the most tried first. */
export async function neverRight(
  db: Database,
  studyId: string,
  { offset, limit }: Page,
): Promise<NeverRight> {
  await readStudy(db, studyId);
  const where = {
    studyId,
    split: { not: 'test' },
    passes: 0,
    runs: { gt: 1 },
  } satisfies Prisma.ItemTallyWhereInput;
  const [total, rows] = await Promise.all([
    db.itemTally.count({ where }),
    db.itemTally.findMany({
      where,
      orderBy: [{ runs: 'desc' }, { split: 'asc' }, { position: 'asc' }],
      skip: offset,
      take: limit,
    }),
  ]);
  const shown = await withItems(
    db,
    studyId,
    rows.map(({ latestId }) => latestId),
  );
  return {
    total,
    items: rows.map(({ runs, latestId }) => ({
      runs,
      item: shown(latestId).item,
      output: shown(latestId).result.output,
    })),
  };
}

// How far a study's judges can be trusted. The test split has no part in it.
import { NotFound, Refusal } from '#core/errors';
import { kappa } from '#core/scorers/judge';
import { judgeModelOf, pipelineOf, scorersOf } from '#core/tasks/stages';
import type { JudgedOutput, JudgeReport, LabelInput, Opinion, Page } from '#core/views/items';
import type { Database } from '../database';
import { Prisma } from '../generated/client';
import { readStudy } from '../studies/rows';
import { type PlacedResult, readResults } from './results';
import { withItems } from './views';

/** Only so many of the latest results are searched, so that a long study costs no more than a short one. */
const LATEST_RESULTS = 5000;
const MOST_DISAGREEMENTS = 50;

type Pointer = { resultId: number; judge: string; subject: string; label: string | null };

function opinions(studyId: string, results: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`SELECT id AS "resultId", grade->>'metric' AS judge, said.*
    FROM (SELECT id, grades FROM "ItemResult" WHERE "studyId" = ${studyId} AND split <> 'test' ${results}) results,
      jsonb_array_elements(grades) grade,
      jsonb_to_recordset(grade->'opinions') AS said(subject text, sample text, verdict text, swayed boolean)`;
}

function latestOpinions(studyId: string): Prisma.Sql {
  return opinions(studyId, Prisma.sql`ORDER BY id DESC LIMIT ${LATEST_RESULTS}`);
}

function opinionsIn({ grades }: PlacedResult, judge: string): Opinion[] {
  return grades.find(({ metric }) => metric === judge)?.opinions ?? [];
}

async function show(db: Database, studyId: string, pointers: Pointer[]): Promise<JudgedOutput[]> {
  const shown = await withItems(
    db,
    studyId,
    pointers.map(({ resultId }) => resultId),
  );
  return pointers.map(({ resultId, judge, subject, label }) => {
    const { item, result } = shown(resultId);
    const stage = result.grades.find(({ metric }) => metric === judge)?.stage;
    const { output } = result.stages?.find(({ name }) => name === stage) ?? result;
    const opinion = opinionsIn(result, judge).find((said) => said.subject === subject) as Opinion;
    return { resultId, item, output, judge, opinion, label };
  });
}

/** Judged outputs that nobody has labelled, in an order that owes nothing to their verdicts. */
export async function toLabel(
  db: Database,
  studyId: string,
  { judge, offset, limit }: Page & { judge?: string },
): Promise<JudgedOutput[]> {
  await readStudy(db, studyId);
  const pointers = await db.$queryRaw<Pointer[]>`
    SELECT judge, subject, min("resultId") AS "resultId", NULL AS label FROM (${latestOpinions(studyId)}) said
    WHERE judge = coalesce(${judge ?? null}, judge)
      AND (judge, subject) NOT IN (SELECT judge, subject FROM "Label" WHERE "studyId" = ${studyId})
    GROUP BY judge, subject ORDER BY subject, judge OFFSET ${offset} LIMIT ${limit}`;
  return show(db, studyId, pointers);
}

export async function labelResult(
  db: Database,
  studyId: string,
  resultId: number,
  { judge, subject, verdict, by }: LabelInput & { by: string },
): Promise<void> {
  const result = (await readResults(db, studyId, [resultId])).get(resultId);
  const said = result && result.split !== 'test' ? opinionsIn(result, judge) : [];
  const options = said.find((opinion) => opinion.subject === subject)?.options;
  if (!options) throw new NotFound(`The judge ${judge} was not asked that about result ${resultId}.`);
  const key = { studyId, judge, subject };
  if (verdict === null) return void (await db.label.deleteMany({ where: key }));
  if (!options.includes(verdict)) throw new Refusal(`The label must be one of: ${options.join(', ')}.`);
  const label = { resultId, verdict, by };
  await db.label.upsert({
    where: { studyId_judge_subject: key },
    create: { ...key, ...label },
    update: label,
  });
}

export async function judgeReports(db: Database, studyId: string): Promise<JudgeReport[]> {
  const { spec } = await readStudy(db, studyId);
  const scorers = spec.evaluators.flatMap((evaluator) =>
    evaluator.kind === 'dataset' ? scorersOf(pipelineOf(evaluator)) : [],
  );
  const labelled = Prisma.sql`AND id IN (SELECT "resultId" FROM "Label" WHERE "studyId" = ${studyId})`;
  const [labels, steadiness] = await Promise.all([
    db.$queryRaw<(Pointer & { label: string; verdict: string })[]>`
      SELECT "resultId", judge, subject, "Label".verdict AS label, said.verdict
      FROM "Label" JOIN (${opinions(studyId, labelled)}) said USING ("resultId", judge, subject)
      WHERE "studyId" = ${studyId} ORDER BY "createdAt" DESC`,
    db.$queryRaw<{ judge: string; repeated: number; changed: number; pairs: number; swayed: number }[]>`
      SELECT judge, count(*) FILTER (WHERE times > 1)::int AS repeated, count(*) FILTER (WHERE changed)::int AS changed,
        sum(pairs)::int AS pairs, sum(swayed)::int AS swayed
      FROM (SELECT judge, count(*) AS times, min(verdict) <> max(verdict) AS changed,
          count(swayed) AS pairs, count(*) FILTER (WHERE swayed) AS swayed
        FROM (SELECT DISTINCT judge, subject, sample, verdict, swayed FROM (${latestOpinions(studyId)}) said) asked
        GROUP BY judge, subject) subjects
      GROUP BY judge`,
  ]);
  return Promise.all(
    scorers.filter(judgeModelOf).map(async ({ name: judge }) => {
      const own = labels.filter((row) => row.judge === judge);
      const differing = own.filter(({ label, verdict }) => label !== verdict);
      const {
        repeated = 0,
        changed = 0,
        pairs = 0,
        swayed = 0,
      } = steadiness.find((row) => row.judge === judge) ?? {};
      return {
        judge,
        labels: own.length,
        agreed: own.length - differing.length,
        kappa: kappa(own.map(({ label, verdict }) => [label, verdict])),
        disagreements: await show(db, studyId, differing.slice(0, MOST_DISAGREEMENTS)),
        repeats: { of: repeated, contradicted: changed },
        orders: { of: pairs, contradicted: swayed },
      };
    }),
  );
}

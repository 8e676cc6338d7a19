import { randomInt } from 'node:crypto';
import { Refusal } from '#core/errors';
import { head, some } from '#core/format';
import type { Comparison } from '#core/promotion/comparison';
import { FIRST_RATING } from '#core/promotion/duel';
import { familyOf, withModel } from '#core/promotion/models';
import { scoreName } from '#core/study/objective';
import type { Carried, Start } from '#core/study/start';
import type { StudySpec } from '#core/study/study';
import { pipelineOf, scorersOf } from '#core/tasks/stages';
import type { PromotionInput, PromotionPlan } from '#core/views/promotion';
import { type Database, json } from '../database';
import { ask } from '../errands';
import type { Prisma } from '../generated/client';
import { ancestry, carriedFrom } from '../steering/fork';
import { promotedBaseline, targetKey } from '../steering/target';
import type { Store } from '../store';
import { NOT_STARTED, newStudyId } from '../studies/control';
import { readStudy, type StudyRow } from '../studies/rows';
import { transition } from '../studies/transition';
import { basisOf } from './comparison';
import { readPromotion } from './views';

const DEFAULT_ITEMS = 1000;
const DEFAULT_PAIRS = 20;

type Sample = Pick<Comparison, 'pairs' | 'seed'> & {
  dataset?: Prisma.StudyDatasetUncheckedCreateWithoutStudyInput;
  basis: string;
};

/** The first study's test items, less any that one of these studies, or one that it was forked from, climbed on. */
async function sampleFor(
  db: Database,
  studies: StudyRow[],
  { items = DEFAULT_ITEMS, pairs = DEFAULT_PAIRS }: Pick<PromotionInput, 'items' | 'pairs'>,
): Promise<Sample> {
  const drawn = { pairs, seed: randomInt(2 ** 30) };
  const own = await db.studyDataset.findUnique({
    where: { studyId: studies[0]?.id },
    omit: { studyId: true },
  });
  if (!own) return { ...drawn, basis: basisOf(undefined, pairs) };
  const thinned = (ids: number[]): number[] =>
    Array.from(
      { length: Math.min(items, ids.length) },
      (_, at) => ids[Math.floor(at * Math.max(1, ids.length / items))] as number,
    );
  if (own.test.length === 0) {
    const fit = thinned(own.fit);
    return { ...drawn, dataset: { ...own, fit }, basis: basisOf({ test: 0 }, fit.length) };
  }
  const climbers = (await Promise.all(studies.map(({ id }) => ancestry(db, id)))).flat().map(({ id }) => id);
  const unseen = await db.$queryRaw<{ id: number }[]>`
    SELECT id FROM unnest(${own.test}::int[]) WITH ORDINALITY AS wanted(id, place) JOIN "DatasetItem" item USING (id)
    WHERE likeness NOT IN (SELECT likeness FROM "DatasetItem" seen WHERE seen.id IN (
      SELECT unnest(fit || validation) FROM "StudyDataset" WHERE "studyId" = ANY(${climbers}) AND "studyId" <> ${studies[0]?.id}))
    ORDER BY place`;
  if (unseen.length === 0)
    throw new Refusal(
      'Every test item was seen in the climb of one of these studies, so none is left to judge them.',
    );
  const test = thinned(unseen.map(({ id }) => id));
  return { ...drawn, dataset: { ...own, test }, basis: basisOf({ test: test.length }, test.length) };
}

function comparisonStudy(
  spec: StudySpec & { name: string },
  start: Start,
  entrants: Carried[],
  { dataset, pairs, seed }: Sample,
): Prisma.StudyCreateWithoutPromotionInput {
  const comparison: Comparison = { entrants, pairs, seed, failures: {}, runs: [] };
  return {
    ...{ id: newStudyId(), name: spec.name, progress: NOT_STARTED },
    ...{ spec: json(spec), start: json(start), comparison: json(comparison) },
    steps: { create: { number: 0, body: { kind: 'prepare' } } },
    dataset: dataset && { create: dataset },
  };
}

async function entrantOf(store: Store, study: StudyRow, candidate?: number): Promise<Carried> {
  if (study.status !== 'finished')
    throw new Refusal(`Study ${study.id} has not finished, and its test split stays closed until it has.`);
  const { change, about } = await carriedFrom(store, study, candidate);
  if (change.length === 0) throw new Refusal(`There is nothing to measure: ${about} changes no file.`);
  return { change, about };
}

/** Each entrant is one more patch that has met its study's test split. */
async function launch(store: Store, looks: StudyRow[], studies: { id: string }[]): Promise<void> {
  for (const { id, items } of looks) {
    if (!items?.counts.test) continue;
    await transition(store, id, async ({ study: { search, progress }, set }) => {
      const testLooks = (progress.testLooks ?? 0) + 1;
      set({ search: search && { ...search, testLooks }, progress: { ...progress, testLooks } });
    });
  }
  for (const { id } of studies) await transition(store, id, async ({ queue }) => queue.push(0));
}

/** A study that measures this one's patch where its target stands now. */
export async function measureElsewhere(store: Store, id: string, ref?: string): Promise<string> {
  const study = await readStudy(store.db, id);
  const entrant = await entrantOf(store, study);
  const { state, commit, message } = await ask(store, 'drift', { studyId: id, ref });
  if (state === 'conflicts' || state === 'included') throw new Refusal(message);
  const target = { ...study.spec.target, ...(ref && { ref }) };
  const spec = {
    ...study.spec,
    target,
    name: `${head(study.name, 180)} at ${commit?.slice(0, 7) ?? 'present'}`,
  };
  const data = comparisonStudy(
    spec,
    { commit, carried: null },
    [entrant],
    await sampleFor(store.db, [study], {}),
  );
  await store.db.study.create({ data, select: { id: true } });
  await launch(store, [study], [data]);
  return data.id;
}

async function checkCritical(db: Database, { id, spec }: StudyRow, critical: string[]): Promise<void> {
  const measured = await db.measurement.findMany({
    where: { studyId: id, candidate: 0 },
    select: { metrics: true },
    take: 100,
  });
  const scorers = spec.evaluators.flatMap((each) =>
    each.kind === 'dataset' ? scorersOf(pipelineOf(each)) : [],
  );
  const known = new Set([
    ...measured.flatMap(({ metrics }) => Object.keys(metrics as object)),
    ...scorers.flatMap((scorer) => (scorer.kind === 'judge' && scorer.criteria) || []),
  ]);
  const unknown = critical.find((name) => !known.has(name));
  if (unknown) throw new Refusal(`This study has no criterion "${unknown}". It has ${some([...known], 20)}.`);
}

export async function createPromotion(store: Store, input: PromotionInput): Promise<string> {
  const { db } = store;
  const { finalists, critical = [], margin = 0 } = input;
  const studies = await Promise.all(finalists.map(({ study }) => readStudy(db, study)));
  const first = studies[0] as StudyRow;
  const target = targetKey(first.spec.target);
  const stranger = studies.find(({ spec }) => targetKey(spec.target) !== target);
  if (stranger)
    throw new Refusal(`Studies ${first.id} and ${stranger.id} differ in their repository or editable paths.`);
  const entrants = await Promise.all(
    studies.map((study, at) => entrantOf(store, study, finalists[at]?.candidate)),
  );
  await checkCritical(db, first, critical);
  const models = input.models?.length ? input.models : [undefined];
  const names = models.map((model) =>
    model ? model.model + (model.endpoint ? ` at ${model.endpoint}` : '') : "the study's own setup",
  );
  if (new Set(names).size < names.length) throw new Refusal('A model is named twice.');

  const id = newStudyId();
  const name = input.name ?? head(first.name, 200);
  const sample = await sampleFor(db, studies, input);
  const baseline = await promotedBaseline(db, first.spec.target);
  const start: Start = { commit: first.base?.commit ?? null, carried: baseline?.carried ?? null };
  const cap = input.usd ?? first.spec.stop?.usd;
  const byModel = models.map((model, at) => {
    const spec = {
      ...(model ? withModel(first.spec, model) : first.spec),
      name: head(`Promotion ${id} on ${names[at]}`, 200),
      proposer: { kind: 'command', run: 'true' } as const,
      stop: { candidates: 0, usd: cap && cap / models.length },
    };
    return comparisonStudy(spec, start, entrants, sample);
  });
  const reigning = baseline && (await readPromotion(db, baseline.promotion)).standings?.[baseline.winner - 1];
  const plan: PromotionPlan = {
    ...{ critical, margin, basis: sample.basis, metric: scoreName(first.spec.objective) },
    baselineRating: reigning?.rating ?? FIRST_RATING,
    finalists: finalists.map((finalist, at) => ({
      ...finalist,
      label: `${studies[at]?.name}${finalist.candidate === undefined ? '' : ` #${finalist.candidate}`}`,
    })),
    models: byModel.map(({ id: study }, at) => {
      const model = models[at];
      return { study, name: names[at] as string, family: model ? familyOf(model) : '' };
    }),
  };
  await db.promotion.create({
    data: {
      ...{ id, name, target, plan: json(plan), against: baseline?.promotion },
      changes: entrants.map(({ change }) => change),
      studies: { create: byModel },
    },
    select: { id: true },
  });
  await launch(store, studies, byModel);
  return id;
}

import { randomUUID } from 'node:crypto';
import { asText } from '#core/dataset/item';
import { Outage } from '#core/errors';
import { count, head } from '#core/format';
import { ServerError } from '#core/models/failure';
import type { DatasetEvaluatorSpec } from '#core/study/evaluator';
import type { Metrics } from '#core/study/objective';
import { meanOfMetrics } from '#core/study/scoring';
import { Crash, OUTPUT_LENGTH, totalUse } from '#core/tasks/answer';
import { type Pipeline, pipelineOf } from '#core/tasks/stages';
import type { Outcome } from '#core/views/items';
import type { Evaluator } from '../types';
import { ItemRefused } from './ask';
import type { Job, Row } from './job';
import { passingMemory } from './memory';
import { runPipeline } from './pipeline';

/** Of a task's own metrics only those that the study names are kept: a name could carry an item into a brief. */
function outcomeOf({ answers, grades }: Row, wanted: string[]): Outcome {
  const all = [...answers.values()];
  const claimed = all
    .flatMap(({ metrics = {} }) => Object.entries(metrics))
    .filter(([name]) => wanted.includes(name));
  const metrics: Metrics = {
    ...Object.fromEntries(claimed),
    wall_ms: totalUse(all.map(({ use }) => use)).ms,
    ...Object.fromEntries(grades.map(({ metric, value }) => [metric, value])),
  };
  const stages = [...answers].map(([name, { output }]) => ({
    name,
    output: head(asText(output), OUTPUT_LENGTH),
  }));
  return {
    ...{ metrics, grades },
    output: stages.at(-1)?.output ?? '',
    transcript: all.at(-1)?.transcript,
    ...(stages[0]?.name && { stages }),
  };
}

async function isServed(job: Job, pipeline: Pipeline, { item }: Row): Promise<boolean> {
  try {
    await runPipeline({ ...job, items: [item], trial: undefined }, pipeline);
    return true;
  } catch (error) {
    if (error instanceof ItemRefused || error instanceof Crash) return false;
    throw error;
  }
}

/** A stored answer says nothing of whether the endpoint is up now. */
function forgetful(job: Job): Job {
  return { ...job, memory: { ...passingMemory(), sample: randomUUID() } };
}

/** A server error is the candidate's fault only if it comes again after the parent's request has been served afresh. */
async function blameServerError(job: Job, pipeline: Pipeline, { row, refusal }: ItemRefused): Promise<Error> {
  const { parent } = job;
  if (!parent || !(await isServed(forgetful({ ...job, tree: parent }), pipeline, row))) return refusal;
  if (await isServed(job, pipeline, row)) return refusal;
  return new Crash(
    "a model always answers its request with a server error, where it serves the parent's",
    refusal.message,
  );
}

/** A refused request is the candidate's fault only if its parent's is served. */
async function blame(job: Job, pipeline: Pipeline, refused: ItemRefused): Promise<Error> {
  const { row, message, refusal } = refused;
  if (refusal instanceof ServerError) return blameServerError(job, pipeline, refused);
  if (job.parent && (await isServed({ ...job, tree: job.parent, reuse: true }, pipeline, row)))
    return new Crash(
      "a model refused its request, too long or not allowed, where it serves the parent's",
      message,
    );
  return new Outage(
    `${message} That was for the item ${row.item.id}, and no candidate is to blame. Mend the endpoint and resume, or start again without that item.`,
  );
}

export function datasetEvaluator(spec: DatasetEvaluatorSpec): Evaluator {
  const pipeline = pipelineOf(spec);
  return async ({ dataset, ...subject }) => {
    if (!dataset) throw new Error('A dataset evaluator was given no items.');
    const job: Job = { ...subject, ...dataset };
    const started = performance.now();
    try {
      const rows = await runPipeline(job, pipeline);
      const items = rows.map((row) => outcomeOf(row, job.wanted ?? []));
      const evaluations = rows.filter(({ ran }) => ran).length;
      const log = `Ran ${count(evaluations, 'item')}, and reused ${rows.length - evaluations}.`;
      const metrics = meanOfMetrics(items.map((item) => item.metrics));
      return { metrics, items, evaluations, log, failure: null, ms: performance.now() - started };
    } catch (thrown) {
      const error = thrown instanceof ItemRefused ? await blame(job, pipeline, thrown) : thrown;
      if (!(error instanceof Crash)) throw error;
      return {
        metrics: {},
        failure: `failed: ${error.message}`,
        log: error.log,
        ms: performance.now() - started,
        evaluations: job.items.length,
      };
    }
  };
}

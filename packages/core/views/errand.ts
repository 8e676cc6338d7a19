import * as z from 'zod';
import { DatasetSpec } from '../study/dataset';
import { EvaluatorSpec } from '../study/evaluator';
import { SandboxSpec } from '../study/sandbox';
import { StudySpec } from '../study/study';
import { SourceSpec, TargetSpec } from '../study/target';
import { Metrics } from './candidate';
import { Catalogue } from './endpoint';
import { EXPORT_ERRANDS } from './export';
import { Draft, DraftRequest, Rehearsal, SpoilReport, SpoilRequest } from './guide';
import { Outcome, ShownItem } from './items';
import { PARENT_ERRANDS } from './proposal';
import { REVIEW_ERRANDS } from './review';

/** The questions that the web app can ask a worker. */
export const ERRANDS = {
  ...PARENT_ERRANDS,
  ...REVIEW_ERRANDS,
  ...EXPORT_ERRANDS,
  /** The examples that start in one click, each with its study. */
  examples: {
    input: z.object({}),
    output: z.array(z.object({ name: z.string(), title: z.string(), about: z.string(), study: z.unknown() })),
  },
  /** One example's study, ready to post: its dataset, if it has one, is stored. */
  example: { input: z.object({ name: z.string().max(200) }), output: z.object({ study: z.unknown() }) },
  /** The models of each endpoint, the environment's included. */
  models: { input: z.object({}), output: z.array(Catalogue) },
  /** A target's files, for the picker. */
  files: {
    input: SourceSpec,
    output: z.object({ commit: z.string(), files: z.array(z.string()), uncommitted: z.array(z.string()) }),
  },
  /** One run of an evaluator on the baseline, setup included. */
  try: {
    input: z.strictObject({
      target: TargetSpec,
      evaluator: EvaluatorSpec,
      sandbox: SandboxSpec.optional(),
      dataset: DatasetSpec.optional(),
    }),
    output: z.object({
      metrics: Metrics,
      failure: z.string().nullable(),
      log: z.string(),
      items: z
        .array(Outcome.extend(ShownItem.pick({ input: true, expected: true }).shape))
        .optional()
        .describe('For a dataset evaluator: a few fit items'),
    }),
  },
  /** A study drafted from a goal in plain words. */
  draft: { input: DraftRequest, output: Draft },
  /** One run of a study's setup, checks and evaluators. */
  rehearse: { input: StudySpec, output: Rehearsal },
  /** The editable parts whose loss a study would not notice. */
  spoil: { input: SpoilRequest, output: SpoilReport },
  /** The patch between two trees of a study, in base64. A null `from` is its commit. */
  diff: {
    input: z.object({ studyId: z.string(), from: z.array(z.int()).nullable(), to: z.array(z.int()) }),
    output: z.object({ patch: z.string() }),
  },
};

export type ErrandKind = keyof typeof ERRANDS;
export type ErrandInput<Kind extends ErrandKind> = z.infer<(typeof ERRANDS)[Kind]['input']>;
export type ErrandOutput<Kind extends ErrandKind> = z.infer<(typeof ERRANDS)[Kind]['output']>;

import * as z from 'zod';
import { SPLITS } from '../dataset/item';
import { count } from '../format';
import { Name, text } from '../study/fields';
import { Metrics } from './candidate';

const Split = z.enum(SPLITS);

/** A judge's answer to one question about one output. */
export const Opinion = z.object({
  question: z.string(),
  options: z.array(z.string()),
  verdict: z.string(),
  reasoning: z.string(),
  against: z.string().optional().describe("For a pairwise judge, the baseline's output"),
  swayed: z.boolean().optional().describe('For a pairwise judge, whether the order changed its answer'),
  subject: z.string().describe('The same wherever the judge was asked the very same thing'),
  sample: z.string().describe('Differs between the times that it was asked'),
});
export type Opinion = z.infer<typeof Opinion>;

/** One metric of one item. */
export const Grade = z.object({
  metric: z.string(),
  stage: z.string().optional(),
  value: z.number(),
  passed: z.boolean().nullable().describe('Null for turns, tokens, cost and latency'),
  feedback: z.string().optional(),
  faults: z.array(z.string()).optional().describe('What failed, in words that like failures share'),
  labels: z.tuple([z.string(), z.string()]).optional().describe('The expected label and the one given'),
  opinions: z.array(Opinion).optional(),
});
export type Grade = z.infer<typeof Grade>;

export const Outcome = z.object({
  output: z.string(),
  transcript: z.string().optional().describe('Its end'),
  stages: z.array(z.object({ name: z.string(), output: z.string() })).optional(),
  metrics: Metrics,
  grades: z.array(Grade),
});
export type Outcome = z.infer<typeof Outcome>;

export const ItemResult = Outcome.extend({ id: z.number(), score: z.number(), passed: z.boolean() });
export type ItemResult = z.infer<typeof ItemResult>;

export const ShownItem = z.object({
  id: z.string(),
  split: Split,
  position: z.number(),
  input: z.record(z.string(), z.unknown()),
  expected: z.unknown().optional(),
});
export type ShownItem = z.infer<typeof ShownItem>;

export const Page = z.object({
  offset: z.coerce.number().int().min(0).max(1e9).default(0),
  limit: z.coerce.number().int().min(1).max(200).default(50),
});
export type Page = z.infer<typeof Page>;

export const ItemFilter = z.enum(['all', 'fixed', 'broken', 'failed']);
export type ItemFilter = z.infer<typeof ItemFilter>;

export const ItemComparison = z.object({
  counts: z.record(ItemFilter, z.number()).describe('Over the items that were run, which may be a sample'),
  items: z.array(
    z.object({
      item: ShownItem,
      change: z.enum(['fixed', 'broken', 'same']).nullable().describe('Null where the parent was not run'),
      result: ItemResult,
      parent: ItemResult.nullable(),
    }),
  ),
});
export type ItemComparison = z.infer<typeof ItemComparison>;

export const FailureGroup = z.object({
  kind: z.enum(['confusion', 'sink', 'fault', 'scorer']),
  title: z.string(),
  stage: z.string().optional(),
  positions: z.array(z.number()).describe('In the fit split'),
});
export type FailureGroup = z.infer<typeof FailureGroup>;

export const FailureAnalysis = z.object({
  items: z.number().describe('How many fit items this rests on'),
  groups: z.array(
    FailureGroup.extend({ examples: z.array(z.object({ item: ShownItem, output: z.string() })) }),
  ),
  confusion: z.array(z.object({ expected: z.string(), given: z.string(), count: z.number() })),
  stages: z.array(z.object({ name: z.string(), score: z.number() })).describe('The weakest first'),
});
export type FailureAnalysis = z.infer<typeof FailureAnalysis>;

export const NeverRight = z.object({
  total: z.number(),
  items: z.array(z.object({ item: ShownItem, runs: z.number(), output: z.string().describe('The latest') })),
});
export type NeverRight = z.infer<typeof NeverRight>;

export const SplitReport = z.object({
  sizes: z.record(Split, z.number()),
  scores: z.array(z.object({ split: Split, items: z.number(), baseline: z.number(), score: z.number() })),
  looks: z.object({
    measured: z.number().describe('Patches measured on the test split'),
    read: z.number().describe('Times that a person opened its results'),
  }),
});
export type SplitReport = z.infer<typeof SplitReport>;

export function looksInWords({ measured, read }: SplitReport['looks']): string {
  return `Looks at the test split: ${count(measured, 'patch', 'patches')} measured, items opened ${count(read, 'time')}.`;
}

export const LabelInput = z.strictObject({
  judge: Name,
  subject: text(100).describe("The opinion's"),
  verdict: text(200).nullable().describe("One of the question's options; null removes the label"),
});
export type LabelInput = z.infer<typeof LabelInput>;

export const JudgedOutput = z.object({
  resultId: z.number(),
  item: ShownItem,
  output: z.string(),
  judge: z.string(),
  opinion: Opinion,
  label: z.string().nullable(),
});
export type JudgedOutput = z.infer<typeof JudgedOutput>;

const Share = z.object({ of: z.number(), contradicted: z.number() });

export const JudgeReport = z.object({
  judge: z.string(),
  labels: z.number(),
  agreed: z.number(),
  kappa: z.number().nullable().describe("Cohen's; null until there are two kinds of verdict"),
  disagreements: z.array(JudgedOutput),
  repeats: Share.describe('Questions that it was asked more than once'),
  orders: Share.describe('Pairs that it saw in both orders'),
});
export type JudgeReport = z.infer<typeof JudgeReport>;

import * as z from 'zod';
import { Name, text } from '../study/fields';
import { ModelSpec } from '../study/model';
import { Interval } from './candidate';
import { CandidateNumber } from './steering';
import { StudyStatus } from './study';

export const PromotionModel = ModelSpec.extend({
  family: Name.optional().describe('By default the first word of its name'),
});
export type PromotionModel = z.infer<typeof PromotionModel>;

const Finalist = z.strictObject({
  study: text(100),
  candidate: CandidateNumber.optional().describe("By default, the study's patch"),
});

export const PromotionSettings = z.strictObject({
  name: Name.optional(),
  models: z.array(PromotionModel).max(8).optional().describe("By default, the first study's own"),
  critical: z
    .array(text(4000).min(1))
    .max(50)
    .optional()
    .describe('Criteria that must not regress on any model'),
  margin: z
    .number()
    .min(0)
    .max(0.99)
    .optional()
    .describe('The net win that the interval must clear; by default 0'),
  usd: z.number().positive().optional().describe("The cap for all models; by default the first study's"),
  items: z.int().min(1).max(5000).optional().describe('The most test items; by default 1,000'),
  pairs: z.int().min(6).max(100).optional().describe('Pairs of runs, with no dataset; by default 20'),
});
export const PromotionInput = PromotionSettings.extend({
  finalists: z
    .array(Finalist)
    .min(1)
    .max(8)
    .describe("The first one's study gives the commit, evaluators and items"),
});
export type PromotionInput = z.infer<typeof PromotionInput>;

/** What was settled as a promotion began. */
export const PromotionPlan = z.object({
  finalists: z.array(Finalist.extend({ label: z.string() })),
  models: z.array(z.object({ name: z.string(), family: z.string(), study: z.string() })),
  metric: z.string(),
  critical: z.array(z.string()),
  margin: z.number(),
  basis: z.string().describe('What is measured, such as "300 test items"'),
  baselineRating: z.number(),
});
export type PromotionPlan = z.infer<typeof PromotionPlan>;

export const Duel = z.object({
  wins: z.number(),
  losses: z.number(),
  ties: z.number(),
  winRate: z.number().describe('A tie counts as half a win'),
  interval: Interval,
  baseline: z.number(),
  score: z.number(),
});
export type Duel = z.infer<typeof Duel>;

export const Regression = Duel.pick({ wins: true, losses: true, ties: true }).extend({
  kind: z.enum(['slice', 'criterion']),
  name: z.string(),
  model: z.string(),
  clear: z.boolean().describe('Whether its own 95% interval lies below even'),
});
export type Regression = z.infer<typeof Regression>;

export const Standing = z.object({
  overall: Duel.nullable().describe('Over all models, its interval corrected for the number of finalists'),
  cells: z.array(Duel.nullable()).describe('For each model; null where the finalist crashed'),
  regressions: z.array(Regression),
  gate: z.array(z.object({ name: z.string(), passed: z.boolean(), reason: z.string() })),
  passes: z.boolean(),
  rating: z.number().nullable(),
});
export type Standing = z.infer<typeof Standing>;

export const PromotionView = PromotionPlan.extend({
  id: z.string(),
  name: z.string(),
  target: z.string(),
  createdAt: z.string(),
  status: StudyStatus,
  halt: z.string().nullable(),
  stepsLeft: z.number(),
  spent: z.object({ usd: z.number(), cap: z.number().nullable() }),
  against: z.string().nullable().describe('The promotion whose winner is the baseline here'),
  standings: z.array(Standing).nullable().describe('For each finalist, once all is measured'),
  decision: z
    .object({ winner: z.number().nullable(), comment: z.string(), by: z.string(), at: z.string() })
    .nullable(),
  reigns: z.boolean().describe("Whether its winner is the target's baseline now"),
});
export type PromotionView = z.infer<typeof PromotionView>;

export const PromotionDecision = z.strictObject({
  winner: z.int().min(1).max(8).nullable().describe('A finalist, from 1; null keeps the baseline'),
  comment: text(10_000).optional(),
});
export type PromotionDecision = z.infer<typeof PromotionDecision>;

import * as z from 'zod';
import { Name } from './fields';

export type Metrics = Record<string, number>;

export const Goal = z.enum(['minimize', 'maximize'], {
  error: 'say which way is better: minimize or maximize',
});
export type Goal = z.infer<typeof Goal>;

export const ObjectiveSpec = z
  .strictObject({ metric: Name.optional(), weights: z.record(Name, z.number()).optional(), goal: Goal })
  .refine(({ metric, weights = {} }) => (metric === undefined) !== (Object.keys(weights).length === 0), {
    error: 'give either metric or weights',
  });
export type ObjectiveSpec = z.infer<typeof ObjectiveSpec>;

const Bound = z.union([z.number(), z.literal('baseline')]);

export const LimitSpec = z
  .strictObject({ metric: Name, min: Bound.optional(), max: Bound.optional() })
  .refine(({ min, max }) => min !== undefined || max !== undefined, {
    error: 'give min or max: a number, or "baseline"',
  });
export type LimitSpec = z.infer<typeof LimitSpec>;

export function weightsOf({ metric, weights = {} }: ObjectiveSpec): Metrics {
  return metric === undefined ? weights : { [metric]: 1 };
}

/** What to call the score on screens and in exports. */
export function scoreName(objective: ObjectiveSpec): string {
  return objective.metric ?? 'score';
}

/** NaN when a weighted metric is missing. */
export function scoreOf(objective: ObjectiveSpec, metrics: Metrics): number {
  return Object.entries(weightsOf(objective)).reduce(
    (sum, [name, weight]) => sum + weight * (metrics[name] ?? NaN),
    0,
  );
}

/** The metrics that every measurement must give. */
export function requiredMetrics(objective: ObjectiveSpec, limits: LimitSpec[] = []): string[] {
  return [...new Set([...Object.keys(weightsOf(objective)), ...limits.map((limit) => limit.metric)])];
}

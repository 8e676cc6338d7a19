import { mean, sampleStandardDeviation, sum } from 'simple-statistics';
import type { Changes } from '#core/search/types';

/** What one search ended with, judged by the world's truth. */
export type Result = { gain: number; changes: number; junk: number; cost: number };

export type Summary = { gain: number; error: number; changes: number; junk: number; cost: number };

export function resultOf(
  world: { truth(tree: Changes): number; junk(tree: Changes): number },
  patch: Changes,
  cost: number,
): Result {
  return { gain: world.truth(patch) - world.truth([]), changes: patch.length, junk: world.junk(patch), cost };
}

/** Means over seeds, with the standard error of the gain. */
export function summarise(results: Result[]): Summary {
  const of = (key: keyof Result): number[] => results.map((result) => result[key]);
  return {
    gain: mean(of('gain')),
    error: sampleStandardDeviation(of('gain')) / Math.sqrt(results.length),
    changes: mean(of('changes')),
    junk: mean(of('junk')),
    cost: mean(of('cost')),
  };
}

/** Junk as a share of all changes, pooled. */
export function junkShare(summaries: Summary[]): number {
  return sum(summaries.map(({ junk }) => junk)) / (sum(summaries.map(({ changes }) => changes)) || 1);
}

export function seeds(amount: number, first: number): number[] {
  return Array.from({ length: amount }, (_, index) => first + index);
}

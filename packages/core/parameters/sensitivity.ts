import { mean, standardDeviation, sum } from 'simple-statistics';
import * as z from 'zod';
import { some } from '../format';
import type { Goal } from '../study/objective';
import { type ParameterSpec, ParameterValue } from '../study/parameter';
import { type Axis, axisOf, positionsOf } from './axis';
import { fitSurrogate, MAX_POINTS } from './surrogate';
import { differences, hasFailed, ranked, type Scored, type Trial } from './trial';

export const Sensitivity = z.object({
  file: z.string(),
  name: z.string(),
  share: z
    .number()
    .describe('Its estimated share of the effect on the score; all are 0 when nothing had any'),
  baseline: ParameterValue,
  best: ParameterValue.describe('Its value in the best trial that passed'),
  edge: z
    .enum(['min', 'max'])
    .nullable()
    .describe('Set when the best value ends the range: a wider one may gain more'),
  failsBelow: z.number().nullable().describe('The nearest lower value that is to blame for a failure'),
  failsAbove: z.number().nullable(),
  failing: z.array(ParameterValue).describe('Every value that is to blame for a failure'),
  points: z.array(
    z.object({
      value: ParameterValue,
      score: z.number().nullable(),
      outcome: z.enum(['ok', 'blocked', 'crash']),
      alone: z.boolean().describe('Whether all other parameters are at their best values'),
    }),
  ),
});
export type Sensitivity = z.infer<typeof Sensitivity>;

const ANCHORS = 6;
const STOPS = 9;
/** The share of the effect under which a parameter's best value may be chance. */
const MATTERS = 0.1;

/** Evenly spaced members of a list, with both of its ends. */
function thin<Item>(items: Item[], size: number): Item[] {
  if (items.length <= size) return items;
  return Array.from(
    { length: size },
    (_, i) => items[Math.round((i * (items.length - 1)) / (size - 1))] as Item,
  );
}

/** How much the modelled score varies as each parameter alone crosses the values that were tried. */
function effects(axes: Axis[], scored: Scored[]): number[] {
  const chosen = thin(scored, MAX_POINTS);
  const points = chosen.map(({ values }) => positionsOf(axes, values));
  const model = fitSurrogate(
    axes,
    points,
    chosen.map(({ score }) => score),
  );
  return axes.map((_, index) => {
    const stops = thin(
      [...new Set(points.map((point) => point[index] as number))].sort((a, b) => a - b),
      STOPS,
    );
    const spreads = thin(points, ANCHORS).map((anchor) =>
      standardDeviation(stops.map((stop) => model(anchor.with(index, stop)).mean)),
    );
    return mean(spreads);
  });
}

/**
 * The parameter to blame for a failure, if one can be told: the only one that differs from the best
 * trial, or else the only one that lies outside all that has passed.
 */
function culprit(axes: Axis[], failure: Trial, best: Trial, passed: Trial[]): number | undefined {
  const changed = differences(failure.values, best.values);
  const suspects = changed.filter((index) => {
    if (changed.length === 1) return true;
    const value = failure.values[index] as ParameterValue;
    const known = passed.map(({ values }) => values[index] as ParameterValue);
    if (!axes[index]?.ordered) return !known.includes(value);
    return known.every((other) => other < value) || known.every((other) => other > value);
  });
  return suspects.length === 1 ? suspects[0] : undefined;
}

/** What the trials show of each parameter, in the study's order. Empty until the baseline is among them. */
export function sensitivity(parameters: ParameterSpec[], goal: Goal, trials: Trial[]): Sensitivity[] {
  const axes = parameters.map(axisOf);
  const scored = ranked(trials, goal);
  const passed = scored.filter(({ outcome }) => outcome === 'ok');
  const [baseline] = trials;
  const best = passed[0] ?? baseline;
  if (!baseline || !best) return [];
  const varies = scored.some(({ score }) => score !== scored[0]?.score);
  const effect = varies ? effects(axes, scored) : [];
  const blame = trials
    .filter(hasFailed)
    .map((trial) => ({ ...trial, on: culprit(axes, trial, best, passed) }));

  return parameters.map(({ file, name }, index) => {
    const axis = axes[index] as Axis;
    const own = ({ values }: Trial): ParameterValue => values[index] as ParameterValue;
    const value = own(best);
    const failing = [...new Set(blame.filter(({ on }) => on === index).map(own))];
    const numbers = axis.ordered ? failing.map(Number).sort((a, b) => a - b) : [];
    const end = value <= axis.nth(0) ? 'min' : value >= axis.nth(axis.size - 1) ? 'max' : null;
    return {
      file,
      name,
      share: (effect[index] ?? 0) / (sum(effect) || 1),
      baseline: own(baseline),
      best: value,
      edge: axis.ordered ? end : null,
      failsBelow: numbers.findLast((number) => number < Number(value)) ?? null,
      failsAbove: numbers.find((number) => number > Number(value)) ?? null,
      failing,
      points: trials.flatMap((trial) => {
        const { score, outcome, values } = trial;
        const alone = differences(values, best.values).every((other) => other === index);
        return outcome === 'pending' ? [] : [{ value: own(trial), score, outcome, alone }];
      }),
    };
  });
}

/** A sentence on the parameters that matter and are best at an end of their range, if any are. */
export function cornered(parameters: Sensitivity[]): string | null {
  const ends = parameters
    .filter(({ edge, share }) => edge && share >= MATTERS)
    .map(({ name, edge, best }) => `\`${name}\` at its ${edge} of ${best}`);
  return ends.length > 0 ? `The best trial has ${some(ends)}. A wider range may gain more.` : null;
}

import { type Estimate, meanOf, pooled, same } from '../../statistics/estimate';
import { noiseOf } from '../../statistics/noise';
import type { Search } from '../state';
import { expected, initialPrior, learn, type Prior } from './prior';

/** What is known of the best tree. Scores are turned so that higher is better; variances are in units of one run's. */
export type RunsRecord = {
  /** Gaps between successive runs of the same code, the newest last, and the size of the score when they began. */
  gaps: number[];
  magnitude: number;
  noise: number;
  /** The best's score under present conditions, and the line that this speaks of. */
  level: Estimate;
  epoch: number;
  runs: number;
  last: number;
  /** The levels either side of the newest keep. Later runs sharpen `after`, less as they grow distant. */
  step: { before: Estimate; after: Estimate; age: number } | null;
  /** The baseline's first run, and how far from it a later one on the same seed fell. */
  first?: { seed: number; score: number; gap?: number };
  /** Whether the last candidate lost by far. */
  routed?: boolean;
  /** The sum of what each candidate was expected to gain, and what their effects have been like. */
  gained: number;
  prior: Prior;
};

/** A candidate's own scores, the level of the best that they are compared with, and its gain in each pair of runs. */
export type RunsEvidence = { scores: number[]; against: Estimate; gains: number[] };

const REMEMBERED_GAPS = 48;
/** How far conditions are taken to drift with each run. */
const DRIFT = 0.03;
/** Past this variance the best is run again; a run that contradicts it sets the second. */
export const STALE = 1.25;
const CONTRADICTED = 4;

export function recordOf({ state }: Search): RunsRecord {
  const level = { mean: 0, variance: 1 };
  state.runs ??= {
    gaps: [],
    magnitude: 0,
    noise: 0,
    level,
    epoch: 0,
    runs: 0,
    last: 0,
    step: null,
    gained: 0,
    prior: initialPrior(),
  };
  return state.runs;
}

export function recordGap(record: RunsRecord, a: number, b: number): void {
  if (record.gaps.length === 0) record.magnitude = Math.abs(a);
  record.gaps = [...record.gaps, same(a, b) ? 0 : a - b].slice(-REMEMBERED_GAPS);
  record.noise = noiseOf(record.gaps);
}

export function recordDrift(record: RunsRecord): void {
  record.level = { ...record.level, variance: record.level.variance + DRIFT };
  if (record.step) record.step.age++;
}

function sharpen({ step }: RunsRecord, seen: Estimate): void {
  if (step)
    step.after = pooled(step.after, { ...seen, variance: seen.variance * (1 + 1.5 * DRIFT * step.age) });
}

function observe(record: RunsRecord, seen: Estimate): void {
  record.level = pooled(record.level, seen);
  sharpen(record, seen);
}

/** A run far from the level is an outlier, unless the next is too: then conditions have changed. */
export function recordBest(record: RunsRecord, score: number): void {
  const { level, noise, runs, gaps } = record;
  const run = { mean: score, variance: 1 };
  const far = gaps.length >= 5 && Math.abs(score - level.mean) > 3.5 * noise * Math.sqrt(1 + level.variance);
  if (runs === 0 || (far && level.variance >= CONTRADICTED)) record.level = run;
  else if (far) record.level = { ...level, variance: CONTRADICTED };
  else observe(record, run);
  if (runs > 0) recordGap(record, score, record.last);
  record.runs++;
  record.last = score;
}

/**
 * Takes in a candidate's runs. Many changes do little, so they are also free runs of the best, as far as their
 * effect can be foreseen. Returns the level that the candidate itself is likely to have.
 */
export function recordCandidate(record: RunsRecord, scores: number[]): Estimate {
  const { level, noise, prior } = record;
  const own = { mean: meanOf(scores).mean, variance: 1 / scores.length };
  if (noise === 0) return own;
  const seen = { mean: (own.mean - level.mean) / noise, variance: level.variance + own.variance };
  const effect = expected(prior, seen);
  record.prior = learn(prior, seen);
  record.gained += noise * effect.upside;
  const share = level.variance / seen.variance;
  const shift = share * noise * (seen.mean - effect.mean);
  const rest = level.variance * (1 - share);
  const after = { mean: level.mean + shift, variance: rest + share ** 2 * effect.variance };
  const weight = 1 - after.variance / level.variance;
  if (weight > 0.02)
    sharpen(record, { mean: level.mean + shift / weight, variance: after.variance / weight });
  record.level = after;
  return { mean: after.mean + noise * effect.mean, variance: rest + (1 - share) ** 2 * effect.variance };
}

export function recordKeep(record: RunsRecord, { scores, against }: RunsEvidence, level: Estimate): void {
  const { noise, magnitude } = record;
  const after = { mean: meanOf(scores).mean, variance: 1 / scores.length };
  record.step = { before: against, after, age: 0 };
  Object.assign(record, { level, runs: scores.length, last: scores.at(-1), epoch: record.epoch + 1 });
  // The noise of a time or a loss shrinks with it, so it is measured again once the score has halved.
  if (noise > 0 && magnitude > 20 * noise && Math.abs(after.mean) < magnitude / 2) record.gaps = [];
}

/** What to expect of a change with this measured effect, in units of noise. */
export function outlookOf(search: Search, { mean, variance }: Estimate): ReturnType<typeof expected> {
  const { noise, prior } = recordOf(search);
  return expected(prior, { mean: mean / noise, variance: variance / noise ** 2 });
}

// Timings on a shared machine jump: one run is far slower, or all are for a while. Means then say little,
// so with no budget at stake a candidate is judged by the median of its gains over runs of the best beside it.
import { median, medianAbsoluteDeviation } from 'simple-statistics';
import { type Estimate, zOf } from '../../statistics/estimate';
import type { Hearing, Ruling } from './acceptance';
import type { RunsRecord } from './record';

/** A gap between runs of the same code of so many times the usual one is no normal noise. */
const FAR = 5;
const [FEWEST_PAIRS, MOST_PAIRS] = [4, 12];
/** A normal variable's standard deviation, in medians of its size. */
const DEVIATION = 1.48;

function usualGap({ gaps }: RunsRecord): number {
  const sizes = gaps.map(Math.abs).sort((a, b) => a - b);
  return sizes[Math.floor((sizes.length - 1) / 2)] ?? 0;
}

export function erratic(record: RunsRecord): boolean {
  const usual = usualGap(record);
  return record.gaps.length >= 3 && usual > 0 && record.gaps.some((gap) => Math.abs(gap) > FAR * usual);
}

/** A median is less precise than a mean, by about a third in variance. */
export function medianGain(record: RunsRecord, gains: number[]): Estimate {
  const spread = DEVIATION * Math.max(usualGap(record), medianAbsoluteDeviation(gains));
  return { mean: median(gains), variance: (1.3 * spread ** 2) / gains.length };
}

export function byPairs(record: RunsRecord, gains: number[], { effect, simplifies, last }: Hearing): Ruling {
  const z = zOf(effect);
  const pairs = gains.length;
  if (last || pairs >= MOST_PAIRS) return z >= (simplifies ? -0.5 : 2.4) ? 'keep' : 'discard';
  if (pairs >= FEWEST_PAIRS && z >= 4.3 - 0.5 * Math.log(pairs)) return 'keep';
  // While half the pairs are clear wins, the others may be the outliers.
  const wins = gains.filter((gain) => gain > 2 * DEVIATION * usualGap(record)).length;
  if (pairs < 2 || wins >= pairs / 2) return 'measure';
  return z < (simplifies ? -2 : Math.min(1.5, 0.35 * pairs - 2.1)) ? 'discard' : 'measure';
}

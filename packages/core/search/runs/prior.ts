// What this study's changes tend to do, learnt as it goes. Effects are in units of noise.
import { sumSimple as sum } from 'simple-statistics';
import { type Estimate, pooled } from '../../statistics/estimate';

/** The kinds of effect: none, or a gain or loss of about some size, or one of any size. */
const SIZES = [0.4, 1, 2.2, 5, 12];
const KINDS: Estimate[] = [
  { mean: 0, variance: 0 },
  ...SIZES.flatMap((size) => [size, -size].map((mean) => ({ mean, variance: (0.4 * size) ** 2 }))),
  { mean: 0, variance: 1e4 },
];

/** How many of the recent candidates seemed to be of each kind. */
export type Prior = number[];

/** At first a quarter of changes are taken to do nothing, with the weight of some twenty candidates. */
export function initialPrior(): Prior {
  return KINDS.map(({ variance }) => (variance === 0 ? 6 : 1.5));
}

function chances(prior: Prior, seen: Estimate): number[] {
  const weights = KINDS.map(({ mean, variance }, at) => {
    const spread = variance + seen.variance;
    return ((prior[at] ?? 0) * Math.exp(-((seen.mean - mean) ** 2) / 2 / spread)) / Math.sqrt(spread);
  });
  const total = sum(weights);
  return weights.map((weight, at) => (total > 0 ? weight / total : Number(at === KINDS.length - 1)));
}

/** The effect to expect of a change that was measured as `seen`, the chance that it is a gain, and the gain if a loss could be undone. */
export function expected(prior: Prior, seen: Estimate): Estimate & { chance: number; upside: number } {
  const result = { mean: 0, variance: 0, chance: 0, upside: 0 };
  for (const [at, chance] of chances(prior, seen).entries()) {
    const { mean, variance } = pooled(KINDS[at] as Estimate, seen);
    result.mean += chance * mean;
    result.variance += chance * (variance + mean ** 2);
    if (mean > 0) result.chance += chance;
    if (mean > 0) result.upside += chance * mean;
  }
  return { ...result, variance: Math.max(0, result.variance - result.mean ** 2) };
}

/** Older candidates fade, and a little of what was assumed at the start returns, so that no kind dies out. */
export function learn(prior: Prior, seen: Estimate): Prior {
  const start = initialPrior();
  return chances(prior, seen).map(
    (chance, at) => 0.99 * (prior[at] ?? 0) + 0.003 * (start[at] ?? 0) + chance,
  );
}

import { mean, median, rootMeanSquare } from 'simple-statistics';

/**
 * The standard deviation of one run, from the gaps between successive runs of the same code.
 * Successive gaps leave out slow drift, and capping them keeps one outlier from setting the figure.
 */
export function noiseOf(gaps: number[]): number {
  if (gaps.length === 0) return 0;
  const sizes = gaps.map(Math.abs);
  const cap = Math.min(3 * mean(sizes), 3.5 * median(sizes) || Infinity);
  return rootMeanSquare(sizes.map((size) => Math.min(size, cap))) / Math.SQRT2;
}

/** The sizes of the designs: each is a multiple of four, and one more than a prime. */
const ORDERS = [4, 8, 12, 20, 24, 32, 44, 48, 60];

/** An on/off experiment: `rows` subsets of so many factors, run `passes` times, every other pass as its mirror image. */
export type Design = { factors: number; rows: number; passes: number };

/**
 * The design within so many runs that takes on the most factors, and then measures them best. Mirroring needs
 * twice the runs; it cancels drift, and keeps interactions between two factors out of the others' effects.
 */
export function chooseDesign(factors: number, runs: number): Design | undefined {
  return ORDERS.filter((rows) => rows <= runs)
    .map((rows) => ({
      factors: Math.min(factors, rows - 1),
      rows,
      passes: 2 * Math.floor(runs / rows / 2) || 1,
    }))
    .sort((a, b) => b.factors - a.factors || b.rows * b.passes - a.rows * a.passes)[0];
}

/** Which factors are on in one row of a Plackett–Burman design: each in half the rows, and any two independently. */
export function designRow({ factors, rows }: Design, row: number): boolean[] {
  const prime = rows - 1;
  const squares = new Set(Array.from({ length: prime }, (_, root) => root ** 2 % prime));
  return Array.from({ length: factors }, (_, factor) => row < prime && squares.has((row + factor) % prime));
}

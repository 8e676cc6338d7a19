type Numbered = { number: number };

/** Rows in order of number, with those that have changed put in their places. */
export function withChanges<Row extends Numbered>(rows: Row[], changed: Row[]): Row[] {
  if (changed.length === 0) return rows;
  const numbers = new Set(changed.map(({ number }) => number));
  return [...rows.filter(({ number }) => !numbers.has(number)), ...changed].sort(
    (a, b) => a.number - b.number,
  );
}

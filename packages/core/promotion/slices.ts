import { asText, type ItemContent } from '../dataset/item';
import { head } from '../format';
import type { Metrics } from '../study/objective';
import type { Grade } from '../views/items';

const MOST_VALUES = 100;

/** The positions of items by expected label and by each column of metadata, where items share its values. */
export function slicesOf(items: Pick<ItemContent, 'expected' | 'metadata'>[]): Map<string, number[]> {
  const columns = new Map<string, Map<string, number[]>>();
  for (const [position, { expected, metadata }] of items.entries()) {
    for (const [column, value] of Object.entries({ ...metadata, expected })) {
      if (value === undefined) continue;
      const values = columns.get(column) ?? new Map<string, number[]>();
      const name = `${column}: ${head(asText(value), 100)}`;
      const positions = values.get(name) ?? [];
      positions.push(position);
      columns.set(column, values.set(name, positions));
    }
  }
  return new Map(
    [...columns.values()]
      .filter(({ size }) => size <= Math.min(MOST_VALUES, items.length / 2))
      .flatMap((values) => [...values].filter(([, positions]) => positions.length < items.length)),
  );
}

/** Each scorer's value, and each yes/no question of a judge. */
export function criteriaOf(grades: Grade[]): Metrics {
  return Object.fromEntries(
    grades.flatMap(({ metric, value, passed, opinions = [] }) => [
      ...(passed === null ? [] : [[metric, value]]),
      ...opinions
        .filter(({ options }) => options.toSorted().join() === 'no,yes')
        .map(({ question, verdict }) => [question, Number(verdict === 'yes')]),
    ]),
  );
}

import { asText } from '../../dataset/item';
import type { Table } from './table';

/** With fewer rows for each answer than this, two columns may pair up by chance. */
const ROWS_FOR_EACH = 5;

/** Whether a column is the answer again: a copy, or another name for each class. */
function repeatsAnswer({ rows }: Table, column: string, expected: string): boolean {
  const [answerOf, answers] = [new Map<string, string>(), new Set<string>()];
  let isCopy = true;
  for (const { cells } of rows) {
    const [value, answer] = [asText(cells[column] ?? ''), asText(cells[expected] ?? '')];
    if (answerOf.has(value) ? answerOf.get(value) !== answer : answers.has(answer)) return false;
    answerOf.set(value, answer);
    answers.add(answer);
    isCopy &&= value === answer;
  }
  return answers.size > 1 && rows.length >= ROWS_FOR_EACH * (isCopy ? 1 : answers.size);
}

/** An input that tells the answer, as `label_text` does for `label`, where others do not. */
export function giveaway(table: Table, inputs: string[], expected: string): string | undefined {
  if (inputs.length < 2) return undefined;
  const telling = inputs.filter((column) => repeatsAnswer(table, column, expected));
  return telling.length < inputs.length ? telling[0] : undefined;
}

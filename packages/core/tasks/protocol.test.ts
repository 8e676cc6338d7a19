import { expect, test } from 'vitest';
import { Replies, TaskLine } from './protocol';

test("a long id in a task's output keeps its digits", () => {
  const [[, line]] = new Replies(['a'], TaskLine).push('{"id": "a", "output": 12345678901234567891}\n');
  expect(line.output).toBe('12345678901234567891');
});

import { expect, test } from 'vitest';
import { parseAssertion } from '../dataset/assertion';
import { ScorerSpec } from '../study/scorer';
import { markAssertions } from './assertions';
import { markPlainly } from './plain';

const item = (expected, rest = {}) => ({
  input: { name: 'Ada' },
  expected,
  assertions: [],
  metadata: {},
  ...rest,
});
const mark = (spec, output, expected, rest) =>
  markPlainly(ScorerSpec.parse(spec), output, item(expected, rest));
const schema = { type: 'object', required: ['a'], properties: { a: { type: 'number' } } };

test.each([
  [{ kind: 'equals' }, ' yes\n', 'yes', 1],
  [{ kind: 'equals' }, 'Yes', 'yes', 0],
  [{ kind: 'equals', ignoreCase: true }, 'Yes', 'yes', 1],
  [{ kind: 'equals' }, '7', '007', 0],
  [{ kind: 'equals' }, 3, '3', 1],
  [{ kind: 'equals' }, '```json\n{"b": 1, "a": 2}\n```', { a: 2, b: 1 }, 1],
  [{ kind: 'equals', field: 'a.b' }, '{"a": {"b": "x"}}', 'x', 1],
  [{ kind: 'equals', extract: 'Answer: (\\w+)' }, 'Answer: a. No, Answer: b', 'b', 1],
  [{ kind: 'contains', value: 'Dear {{name}}' }, 'Dear Ada,', undefined, 1],
  [{ kind: 'regex', pattern: '^\\d+$' }, '12a', undefined, 0],
  [{ kind: 'json', schema }, '{"a": 1}', undefined, 1],
  [{ kind: 'json', schema }, '{"a": "1"}', undefined, 0],
  [{ kind: 'json' }, '{a: 1}', undefined, 0],
  [{ kind: 'fields' }, '{"a": 1, "b": 3}', '{"a": 1, "b": 2}', 0.5],
  [{ kind: 'number', tolerance: 0.1 }, 'From 3 we get -1,200.1', '-1200', 1],
  [{ kind: 'number', tolerance: 0.01, relative: true }, '102', 100, 0],
  [{ kind: 'number' }, 'none', 0, 0],
  [{ kind: 'number' }, 'It is 1/4.', '3/4', 0],
  [{ kind: 'number' }, 'It is 3/4.', '0.75', 1],
  [{ kind: 'number' }, 'A loss: -$5', 5, 0],
  [{ kind: 'number' }, 'About 12,5', 5, 0],
  [{ kind: 'number' }, 'From 10-12, so x:.5', 0.5, 1],
  [{ kind: 'fields' }, '{"id": 12345678901234567891}', { id: '12345678901234567891' }, 1],
  [{ kind: 'fields' }, '{"id": 12345678901234567892}', '{"id": 12345678901234567891}', 0],
  [{ kind: 'distance' }, 'kitten', 'sitting', 1 - 3 / 7],
  [{ kind: 'rank' }, '1. a\n2. b\n3. c', 'c', 1 / 3],
  [{ kind: 'rank', top: 2 }, ['a', 'b', 'c'], 'c', 0],
  [{ kind: 'precision' }, 'a, b, b, c, d', ['a', 'x'], 0.25],
  [{ kind: 'recall' }, 'a, b, c, d', ['a', 'x'], 0.5],
  [{ kind: 'f1' }, 'a, b, c, d', ['a', 'x'], 1 / 3],
  [{ kind: 'precision' }, '', ['a'], 0],
  [{ kind: 'recall' }, '[]', [], 1],
])('%j gives %j against %j the value %d', (spec, output, expected, value) => {
  expect(mark(spec, output, expected).value).toBeCloseTo(value);
});

test('an output of endless brackets is merely wrong', () => {
  expect(mark({ kind: 'equals' }, '['.repeat(20_000) + ']'.repeat(20_000), ['a']).value).toBe(0);
});

test('a schema takes a long whole number for a number', () => {
  expect(mark({ kind: 'json', schema }, '{"a": 12345678901234567891}').value).toBe(1);
});

test.each([
  ['{"b": 2, "a": 1}', 'equals:{"a":1,"b":2}', 1],
  ['{"b": 3, "a": 1}', 'equals:{"a":1,"b":2}', 0],
  ['1.0', 'equals:1', 0],
])('%s under the assertion %s is worth %i', (output, cell, value) => {
  expect(markAssertions(output, item(undefined, { assertions: [parseAssertion(cell)] }), []).value).toBe(
    value,
  );
});

test('any accepted answer will do', () => {
  expect(mark({ kind: 'equals' }, 'b', 'a', { alsoAccepted: ['b'] }).value).toBe(1);
});

test('an item that cannot be scored gets no score', () => {
  expect(() => mark({ kind: 'equals' }, 'a', undefined)).toThrow('no expected answer');
  expect(() => mark({ kind: 'number' }, '1', 'many')).toThrow('not a number');
  expect(() => mark({ kind: 'number' }, '11:30', '10:30')).toThrow('not a number');
  expect(() => mark({ kind: 'contains' }, 'a', '')).toThrow('empty');
});

test("an item's assertions give the share that holds, and name the rest", () => {
  const cells = [
    'icontains:ADA',
    'not-contains:{{name}}',
    'contains-any:x,Hi',
    'is-json',
    'levenshtein(2):Hi Ida',
    'grade:Kind?',
  ];
  const opinions = [{ question: 'Kind?', verdict: 'yes', reasoning: 'It greets.' }];
  expect(
    markAssertions('Hi Ada', item(undefined, { assertions: cells.map(parseAssertion) }), opinions),
  ).toMatchObject({
    value: expect.closeTo(4 / 6),
    faults: ['A not-contains assertion fails', 'A is-json assertion fails'],
  });
});

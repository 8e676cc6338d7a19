// Scorers that need nothing but an output and its item. Each gives a value from 0 to 1, higher being better.
import { distance } from 'fastest-levenshtein';
import { acceptedAnswers, asText, type ItemContent, isRecord } from '../dataset/item';
import { figure, head, some } from '../format';
import { parseJson } from '../json';
import type { PlainSpec } from '../study/scorer';
import { Crash } from '../tasks/answer';
import { fill, valueAt } from '../tasks/template';
import type { Grade } from '../views/items';
import { asJson, asList, asNumber, canonical, schemaFault } from './reading';

export type Mark = Pick<Grade, 'value' | 'feedback' | 'faults' | 'labels' | 'opinions'>;

/** A longer expected answer is free text, not a label. */
const LABEL_LENGTH = 80;

function wrong(fault: string): Mark {
  return { value: 0, feedback: `${fault}.`, faults: [fault] };
}

function quoted(value: unknown): string {
  return JSON.stringify(head(asText(value), 200));
}

function passIf(right: boolean, feedback: string): Mark {
  return right ? { value: 1 } : { value: 0, feedback };
}

function fieldsMark(output: unknown, expected: unknown, paths: string[] | undefined, fold?: boolean): Mark {
  const [given, wanted] = [asJson(output), asJson(expected)];
  if (!isRecord(wanted)) throw new Crash('an expected answer is not a JSON object, which `fields` needs');
  if (!isRecord(given)) return wrong('The output is not a JSON object');
  const all = paths ?? Object.keys(wanted);
  const missed = all.filter(
    (path) => canonical(valueAt(given, path), fold) !== canonical(valueAt(wanted, path), fold),
  );
  return {
    value: 1 - missed.length / (all.length || 1),
    feedback: missed.map((path) => `${path} should be ${quoted(valueAt(wanted, path))}.`).join(' '),
    faults: missed.map((path) => `The field ${path} is wrong`),
  };
}

function numberMark(output: unknown, expected: unknown, tolerance = 0, relative = false): Mark {
  const [given, wanted] = [asNumber(output), asNumber(expected)];
  if (wanted === null) throw new Crash('an expected answer is not a number, which `number` needs');
  if (given === null) return wrong('The output holds no number, or its last one cannot be read');
  const allowed = tolerance * (relative ? Math.abs(wanted) : 1) + 4 * Number.EPSILON * Math.abs(wanted);
  return passIf(Math.abs(given - wanted) <= allowed, `Expected ${wanted}, got ${given}.`);
}

function setMark(kind: 'rank' | 'precision' | 'recall' | 'f1', given: string[], wanted: string[]): Mark {
  const [givenSet, wantedSet] = [new Set(given), new Set(wanted)];
  if (kind === 'rank') {
    const rank = given.findIndex((entry) => wantedSet.has(entry)) + 1;
    if (rank === 0) return wrong('No expected entry is listed');
    return { value: 1 / rank, feedback: `The first expected entry is at rank ${rank}.` };
  }
  const missing = [...wantedSet].filter((entry) => !givenSet.has(entry));
  const extra = [...givenSet].filter((entry) => !wantedSet.has(entry));
  const hits = wantedSet.size - missing.length;
  const size = { precision: givenSet.size, recall: wantedSet.size, f1: (givenSet.size + wantedSet.size) / 2 }[
    kind
  ];
  return {
    value: size === 0 ? Number(wantedSet.size === 0) : hits / size,
    feedback: `Missing: ${some(missing) || 'nothing'}. Not expected: ${some(extra) || 'nothing'}.`,
  };
}

function compare(
  spec: Exclude<PlainSpec, { kind: 'regex' | 'json' }>,
  output: unknown,
  expected: unknown,
): Mark {
  if (spec.kind === 'number') return numberMark(output, expected, spec.tolerance, spec.relative);
  const form = (value: unknown): string => canonical(value, spec.ignoreCase);
  switch (spec.kind) {
    case 'fields':
      return fieldsMark(output, expected, spec.fields, spec.ignoreCase);
    case 'equals': {
      const structured = typeof expected === 'object' || typeof output === 'object';
      const read = (value: unknown): string => form(structured ? (asJson(value) ?? value) : value);
      const [wanted, given] = [read(expected), read(output)];
      return {
        ...passIf(wanted === given, `Expected ${quoted(expected)}, got ${quoted(output)}.`),
        ...(wanted.length <= LABEL_LENGTH && { labels: [wanted, head(given, LABEL_LENGTH + 1)] }),
      };
    }
    case 'contains': {
      if (form(expected) === '')
        throw new Crash('an expected answer is empty, and every output contains that');
      return passIf(form(output).includes(form(expected)), `The output lacks ${quoted(expected)}.`);
    }
    case 'distance': {
      const [given, wanted] = [form(output), form(expected)];
      const edits = distance(given, wanted);
      const value = 1 - edits / (Math.max(given.length, wanted.length) || 1);
      return { value, feedback: `It is ${figure(edits)} edits from ${quoted(expected)}.` };
    }
    default:
      return setMark(spec.kind, asList(output).slice(0, spec.top).map(form), asList(expected).map(form));
  }
}

/** Whether the scorer compares outputs with the item's expected answer. */
export function needsExpected(spec: { kind: string; value?: unknown }): boolean {
  const comparing = [
    'equals',
    'contains',
    'distance',
    'fields',
    'number',
    'rank',
    'precision',
    'recall',
    'f1',
  ];
  return comparing.includes(spec.kind) && spec.value === undefined;
}

/** Of several accepted answers, the one that suits the output best counts. */
export function markPlainly(spec: PlainSpec, whole: unknown, item: ItemContent): Mark {
  let output = whole;
  if (spec.extract) {
    const match = [...asText(output).matchAll(new RegExp(spec.extract, 'g'))].at(-1);
    if (!match) return wrong(`The output has nothing that matches /${spec.extract}/`);
    output = match[1] ?? match[0];
  }
  if (spec.field) {
    output = valueAt(asJson(output), spec.field);
    if (output === undefined) return wrong(`The output is not JSON with the field ${spec.field}`);
  }
  if (spec.kind === 'regex') {
    const matches = new RegExp(spec.pattern, spec.ignoreCase ? 'i' : '').test(asText(output).trim());
    return passIf(matches, `The output does not match /${spec.pattern}/.`);
  }
  if (spec.kind === 'json') {
    // To a schema a long whole number must stay a number, though it loses digits.
    const fault = schemaFault(asJson(output, parseJson), spec.schema);
    return fault ? wrong(fault) : { value: 1 };
  }
  const own = 'value' in spec ? spec.value : undefined;
  const accepted = own === undefined ? acceptedAnswers(item) : [fill(String(own), item.input)];
  if (accepted.length === 0) throw new Crash(`an item has no expected answer, which \`${spec.kind}\` needs`);
  return accepted
    .map((expected) => compare(spec, output, expected))
    .reduce((best, mark) => (mark.value > best.value ? mark : best));
}

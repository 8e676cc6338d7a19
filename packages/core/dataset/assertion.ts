import * as z from 'zod';
import { messageOf, Refusal } from '../errors';

const TYPES = [
  'equals',
  'contains',
  'icontains',
  'contains-any',
  'contains-all',
  'starts-with',
  'regex',
  'is-json',
  'levenshtein',
  'llm-rubric',
] as const;

/**
 * One of promptfoo's per-row assertions. `value` is a list for contains-any and contains-all, and else text:
 * empty or a JSON schema for is-json. It may hold `{{name}}` for an input.
 */
export const Assertion = z
  .strictObject({
    type: z.enum(TYPES),
    value: z.union([z.string(), z.array(z.string())]),
    negated: z.boolean(),
    threshold: z.number().min(0).optional(),
  })
  .superRefine(({ type, value }, context) => {
    const refuse = (message: string): void => context.addIssue({ code: 'custom', message });
    const listed = type === 'contains-any' || type === 'contains-all';
    if (listed !== Array.isArray(value)) return refuse(`${type} takes ${listed ? 'a list' : 'text'}`);
    if (value.length === 0 && type !== 'is-json' && type !== 'equals') return refuse(`${type} needs a value`);
    try {
      if (type === 'regex') new RegExp(String(value));
      if (type === 'is-json' && value) JSON.parse(String(value));
    } catch (error) {
      refuse(`the value of ${type} cannot be read (${messageOf(error)})`);
    }
  });
export type Assertion = z.infer<typeof Assertion>;

/** promptfoo's other types. Any other word before a colon is part of an expected text, as in "Answer: 4". */
const OTHER_TYPES =
  /^(?:fn|eval|file|javascript|python|ruby|webhook|similar|classifier|moderation|guardrails|factuality|bleu|gleu|meteor|rouge|cost|latency|perplexity|pi|[a-z]+(?:-[a-z0-9]+)+)$/;
/** The types that promptfoo writes without a value. */
const BARE_TYPES =
  /^(?:(?:is|contains)-(?:json|xml|html|sql|refusal|valid-.+)|answer-relevance|context-(?:faithfulness|recall|relevance))$/;

export function checkedAssertion(written: string, value: unknown, threshold?: unknown): Assertion {
  const name = written.replace(/^not-/, '');
  const type = TYPES.find((known) => known === (name === 'grade' ? 'llm-rubric' : name));
  if (!type) throw new Refusal(`the assertion type "${name}" is not supported. Use ${TYPES.join(', ')}`);
  const result = Assertion.safeParse({ type, value, negated: name !== written, threshold });
  if (!result.success) throw new Refusal(result.error.issues[0]?.message);
  return result.data;
}

/** Reads `[not-]type[(threshold)]:value`; bare text means equals. */
export function parseAssertion(cell: string): Assertion {
  const [, not = '', name = '', threshold, rest] =
    /^(not-)?([a-z][a-z0-9-]{0,60})(?:\(([^)]{0,20})\))?(?::(.*))?$/s.exec(cell.trim()) ?? [];
  const typed =
    rest === undefined
      ? BARE_TYPES.test(name) || (threshold !== undefined && OTHER_TYPES.test(name))
      : [...TYPES, 'grade'].includes(name) || OTHER_TYPES.test(name);
  if (!typed) return { type: 'equals', value: cell.trim(), negated: false };
  const value = rest?.trim() ?? '';
  const list = value
    .split(',')
    .map((part) => part.trim())
    .filter(Boolean);
  return checkedAssertion(
    not + name,
    /^contains-a(ny|ll)$/.test(name) ? list : value,
    threshold && Number(threshold),
  );
}

/** The cell that `parseAssertion` reads. */
export function writeAssertion({ type, value, negated, threshold }: Assertion): string {
  return `${negated ? 'not-' : ''}${type}${threshold === undefined ? '' : `(${threshold})`}:${value}`;
}

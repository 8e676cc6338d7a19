import { distance } from 'fastest-levenshtein';
import { type Assertion, writeAssertion } from '../dataset/assertion';
import { asText, type ItemContent } from '../dataset/item';
import { head } from '../format';
import { parseExactJson } from '../formats/exact-json';
import { parseJson } from '../json';
import { fill } from '../tasks/template';
import type { Opinion } from '../views/items';
import type { Mark } from './plain';
import { canonical, schemaFault } from './reading';

/** As in promptfoo. */
const DEFAULT_EDITS = 5;

/** The criteria of an item's llm-rubric assertions, for a judge. */
export function rubricsOf({ assertions, input }: ItemContent): string[] {
  return assertions
    .filter(({ type }) => type === 'llm-rubric')
    .map(({ value }) => fill(String(value), input));
}

/** Where both are JSON, spacing and the order of keys do not count. */
function sameJson(first: string, second: string): boolean {
  return canonical(parseExactJson(first) ?? first) === canonical(parseExactJson(second) ?? second);
}

function holds(
  assertion: Assertion,
  output: string,
  input: ItemContent['input'],
  opinions: Opinion[],
): boolean {
  const values = [assertion.value].flat().map((value) => fill(value, input));
  const [value = ''] = values;
  switch (assertion.type) {
    case 'equals':
      return /^[{[]/.test(value) ? sameJson(output, value) : canonical(output) === canonical(value);
    case 'contains':
    case 'contains-all':
      return values.every((part) => output.includes(part));
    case 'contains-any':
      return values.some((part) => output.includes(part));
    case 'icontains':
      return output.toLowerCase().includes(value.toLowerCase());
    case 'starts-with':
      return output.startsWith(value);
    case 'regex':
      return new RegExp(value).test(output);
    case 'is-json':
      return schemaFault(parseJson(output), parseJson(value)) === null;
    case 'levenshtein':
      return distance(output, value) <= (assertion.threshold ?? DEFAULT_EDITS);
    case 'llm-rubric':
      return opinions.some(({ question, verdict }) => question === value && verdict === 'yes');
  }
}

/** The share of an item's assertions that hold; 1 when it has none. `opinions` answer `rubricsOf`. */
export function markAssertions(
  output: unknown,
  { assertions, input }: ItemContent,
  opinions: Opinion[],
): Mark {
  const text = asText(output);
  const failed = assertions.filter(
    (assertion) => holds(assertion, text, input, opinions) === assertion.negated,
  );
  const lines = failed.map((assertion) => `Failed: ${head(writeAssertion(assertion), 300)}`);
  return {
    value: 1 - failed.length / (assertions.length || 1),
    feedback: [...lines, ...opinions.map(({ reasoning }) => reasoning)].join('\n'),
    faults: [
      ...new Set(failed.map(({ type, negated }) => `A ${negated ? 'not-' : ''}${type} assertion fails`)),
    ],
    ...(opinions.length > 0 && { opinions }),
  };
}

// How scorers read an output as JSON, a list or a number.
import { Ajv, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { LRUCache } from 'lru-cache';
import { asText, isRecord } from '../dataset/item';
import { messageOf } from '../errors';
import { parseExactJson } from '../formats/exact-json';
import { Crash } from '../tasks/answer';

/** Text is parsed, also from inside a code fence that is all of it. Undefined when it is not JSON. */
export function asJson(value: unknown, parse = parseExactJson): unknown {
  if (typeof value !== 'string') return value;
  return parse(/^```\w*\n(.*)```$/s.exec(value.trim())?.[1] ?? value);
}

/** A JSON list, or else text with an entry on each line or between commas. Bullets and numbering are dropped. */
export function asList(value: unknown): unknown[] {
  const parsed = asJson(value);
  if (Array.isArray(parsed)) return parsed;
  const text = asText(value).trim();
  return text
    .split(text.includes('\n') ? '\n' : ',')
    .map((entry) => entry.trim().replace(/^([-*•]|\d+[.)])\s+/, ''))
    .filter(Boolean);
}

/** A sign, and then all the digits and marks that are written as one figure. */
const FIGURE = /((?<!\w)[-−])?[$€£¥]?(\.?\d(?:[\d.,:/]*\d)?(?:e[-+]?\d+)?)/gi;
const THOUSANDS = /^\d{1,3}(,\d{3})+(\.\d+)?$/;

/**
 * The last number in a text, where a worked answer ends. A fraction gives its value.
 * Null when there is none, or the last figure is no single number, as `12,5` and `10:30` are not.
 */
export function asNumber(value: unknown): number | null {
  const [, minus, figure] = [...asText(value).matchAll(FIGURE)].at(-1) ?? [];
  if (!figure) return null;
  const [numerator = NaN, denominator = 1, ...more] = figure
    .split('/')
    .map((part) => Number(THOUSANDS.test(part) ? part.replaceAll(',', '') : part || NaN));
  const number = (minus ? -numerator : numerator) / denominator;
  return more.length === 0 && Number.isFinite(number) ? number : null;
}

function sorted(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sorted);
  if (!isRecord(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, sorted(value[key])]));
}

/** Equal for values that differ only by the order of keys, space at the ends, or Unicode composition. */
export function canonical(value: unknown, ignoreCase = false): string {
  const text = asText(sorted(value)).trim().normalize('NFC');
  return ignoreCase ? text.toLowerCase() : text;
}

const validators = new LRUCache<string, ValidateFunction>({
  max: 200,
  memoMethod(schema) {
    const Draft = schema.includes('json-schema.org/draft-07') ? Ajv : Ajv2020;
    try {
      return new Draft({ strict: false, logger: false }).compile({ ...JSON.parse(schema), $async: false });
    } catch (error) {
      throw new Crash('a JSON schema cannot be used', messageOf(error));
    }
  },
});

/** Why a parsed output is not JSON that fits the schema, or null. */
export function schemaFault(value: unknown, schema?: unknown): string | null {
  const validate = schema ? validators.memo(JSON.stringify(schema)) : undefined;
  if (value === undefined) return 'The output is not JSON';
  if (!validate || validate(value)) return null;
  const [error] = validate.errors ?? [];
  return `The output${error?.instancePath ? ` at ${error.instancePath}` : ''} ${error?.message}`;
}

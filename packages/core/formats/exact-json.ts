// JSON from users' files and from outputs that are scored: long numbers keep their digits, and nesting has a limit.
import { isInteger, parse as parseLossless } from 'lossless-json';
import { messageOf, Refusal } from '../errors';
import { parseJson } from '../json';

export const MOST_DEPTH = 32;
/** Finds every number that a double may not hold, and so spares most texts the slower parser. */
const LONG_NUMBER = /(?:^|[:,[])\s*-?(?:\d{16}|[\d.]{1,30}e\+?\d{3})/i;

export function isTooDeep(value: unknown, room = MOST_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return room === 0 || Object.values(value).some((inner) => isTooDeep(inner, room - 1));
}

/** A number that a double cannot hold, such as a long id, stays as it was typed. */
function exactNumber(digits: string): number | string {
  const number = Number(digits);
  return (isInteger(digits) ? Number.isSafeInteger(number) : Number.isFinite(number)) ? number : digits;
}

/** Undefined when the text is not JSON, or is nested too deeply. */
export function parseExactJson(text: string): unknown {
  const value = parseJson(text);
  if (value === undefined || isTooDeep(value)) return undefined;
  if (!LONG_NUMBER.test(text)) return value;
  return parseLossless(text, null, { parseNumber: exactNumber, onDuplicateKey: ({ newValue }) => newValue });
}

/** JSON.parse does not always say where it stopped; the slower parser does. */
function syntaxFault(text: string): { what: string; position: number } {
  let message = 'it cannot be read';
  try {
    parseLossless(text);
  } catch (error) {
    message = messageOf(error);
  }
  const [, what = message, position = 0] = /^(.*) at position (\d+)/s.exec(message) ?? [];
  return { what, position: Number(position) };
}

/** Like `parseExactJson`, but throws a Refusal that names the line at fault. `text` starts on line `line` of its file. */
export function requireExactJson(text: string, line = 1): unknown {
  const value = parseExactJson(text);
  if (value !== undefined) return value;
  if (parseJson(text) !== undefined)
    throw new Refusal(`Line ${line} starts a value that is nested more than ${MOST_DEPTH} levels deep.`);
  const { what, position } = syntaxFault(text);
  throw new Refusal(
    `Line ${line + text.slice(0, position).split('\n').length - 1} is not valid JSON: ${what}.`,
  );
}

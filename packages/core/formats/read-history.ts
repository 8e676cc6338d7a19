import bytes from 'bytes';
import { Refusal } from '../errors';
import type { Goal } from '../study/objective';
import { type Segment, settleSegment } from './history';
import { readPiLog } from './pi-log';
import { readResultsTsv } from './results-tsv';
import { decodeUtf8 } from './utf8';

export const MAX_LOG_BYTES = 20 * 2 ** 20;
const MAX_LINES = 100_000;
const NOT_TEXT = 'The log is not UTF-8 text. Save it as UTF-8.';

/** A results.tsv or a pi-autoresearch log, as one segment or more. A segment in which nothing was scored is left out. */
export function readHistory(file: Uint8Array, goal?: Goal): Segment[] {
  if (file.length > MAX_LOG_BYTES) throw new Refusal(`A log may have up to ${bytes(MAX_LOG_BYTES)}.`);
  const text = decodeUtf8(file, NOT_TEXT);
  if (text.includes('\0')) throw new Refusal(NOT_TEXT);
  const lines = text.split(/\r\n?|\n/);
  if (lines.length > MAX_LINES) throw new Refusal(`A log may have up to ${MAX_LINES} lines.`);
  const logged = /^\s*[{[]/.test(text) ? readPiLog(lines) : [readResultsTsv(lines)];
  const segments = logged.flatMap((segment) => settleSegment(segment, goal) ?? []);
  if (segments.length === 0) throw new Refusal('The log has no experiment with a score.');
  return segments;
}

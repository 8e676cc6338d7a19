import { isRecord } from '../../dataset/item';
import { Refusal } from '../../errors';
import { parseExactJson, requireExactJson } from '../exact-json';
import { LIMITS, type Row, refuseAbove, type Table } from './table';

/** The keys under which exports keep their list of items. */
const LIST_KEYS = ['data', 'items', 'rows', 'records', 'tests', 'examples', 'samples'];

function tableOf(entries: { at: number; value: unknown }[], unit: Table['unit']): Table {
  const columns = new Set<string>();
  const texts = entries.every(({ value }) => typeof value === 'string');
  const rows = entries.map(({ at, value }): Row => {
    const cells = texts ? { input: value } : value;
    if (!isRecord(cells))
      throw new Refusal(`${unit} ${at} is not an object. Write each item like {"text": "…", "label": "…"}.`);
    const flattened = unwrapped(cells);
    for (const name of Object.keys(flattened)) columns.add(name);
    refuseAbove(columns.size, LIMITS.columns, 'column');
    return { at, cells: flattened };
  });
  return { columns: [...columns], rows, unit, flat: false, notes: [] };
}

/** OpenAI's `{item}` and promptfoo's `{vars, assert}` become columns, the latter those of its CSV. */
function unwrapped(cells: Record<string, unknown>): Record<string, unknown> {
  const only = (...names: string[]): boolean => Object.keys(cells).every((name) => names.includes(name));
  if (isRecord(cells.item) && only('item', 'sample')) return cells.item;
  if (!isRecord(cells.vars)) return cells;
  const { vars, assert, metadata, ...rest } = cells;
  const prefixed = (prefix: string, fields: unknown): [string, unknown][] =>
    Object.entries(isRecord(fields) ? fields : {}).map(([name, value]) => [prefix + name, value]);
  return Object.fromEntries([
    ...prefixed('', vars),
    ...(assert === undefined ? [] : [['__expected', assert]]),
    ...prefixed('__metadata:', metadata),
    ...prefixed('__', rest),
  ]);
}

function listIn(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  if (!isRecord(value)) return [value];
  const [list, ...others] = LIST_KEYS.map((key) => value[key]).filter(
    (inner) => Array.isArray(inner) && isRecord(inner[0]),
  );
  if (Array.isArray(list) && others.length === 0) return list;
  const listsItems = (inner: unknown): boolean =>
    Array.isArray(inner) && isRecord(inner[0]) && !('role' in inner[0]);
  const fields = Object.values(value);
  if (
    !value.vars &&
    !value.item &&
    (fields.some(listsItems) || fields.every((inner) => typeof inner === 'object'))
  )
    throw new Refusal(
      'This JSON is not a list of items. Save it as a list with one object for each item, or as JSON Lines.',
    );
  return [value];
}

/** JSON Lines, or one JSON document. `lines` is what the file's name says; what it holds counts for more. */
export function readJson(text: string, lines: boolean): Table {
  const filled = text
    .split(/\r\n|\r|\n/)
    .flatMap((line, index) => (line.trim() ? [{ at: index + 1, line }] : []));
  const opening = filled[0]?.line.trim() ?? '';
  const oneALine =
    !opening.startsWith('[') && (lines || (filled.length > 1 && parseExactJson(opening) !== undefined));
  if (!oneALine)
    return tableOf(
      listIn(requireExactJson(text)).map((value, index) => ({ at: index + 1, value })),
      'Entry',
    );
  refuseAbove(filled.length, LIMITS.items, 'item');
  return tableOf(
    filled.map(({ at, line }) => ({ at, value: requireExactJson(line, at) })),
    'Line',
  );
}

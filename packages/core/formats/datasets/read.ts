import { Refusal } from '../../errors';
import { count } from '../../format';
import { decodeUtf8 } from '../utf8';
import { readDelimited } from './delimited';
import { readJson } from './json';
import { findColumn, isBlank, LIMITS, refuseAbove, refuseOversized, type Table } from './table';
import { readWorkbook } from './xlsx';

function readText(bytes: Uint8Array, extension: string): Table {
  const whole = decodeUtf8(
    bytes,
    'The file is not UTF-8 text. Save it as UTF-8 (in Excel, as "CSV UTF-8" or xlsx).',
  );
  // Text copied from a chat comes in a code fence. Its lines stay, empty, so that line numbers hold.
  const text = /^\s*```/.test(whole) ? whole.replace(/```.*/, '').trimEnd().replace(/```$/, '') : whole;
  if (isBlank(text)) throw new Refusal('The file is empty.');
  if (/^\s*\|.*\|\s*\n\s*\|[ :]*--/.test(text.slice(0, 10_000)))
    throw new Refusal('This is a Markdown table. Give it as CSV or TSV.');
  const lines = extension === 'jsonl' || extension === 'ndjson';
  if (lines || extension === 'json' || /^\s*(\{\s*"|\[\s*[{"])/.test(text)) return readJson(text, lines);
  return readDelimited(text, extension === 'tsv' ? '\t' : ',');
}

export function isLangfuse(columns: string[]): boolean {
  return ['input', 'expectedOutput'].every((name) => findColumn(columns, name));
}

function withoutArchived(table: Table): Table {
  const status = isLangfuse(table.columns) && findColumn(table.columns, 'status');
  if (!status) return table;
  const rows = table.rows.filter(({ cells }) => String(cells[status]).trim().toUpperCase() !== 'ARCHIVED');
  const left = table.rows.length - rows.length;
  return {
    ...table,
    rows,
    notes: [...table.notes, ...(left ? [`Left out: ${count(left, 'archived item')}.`] : [])],
  };
}

/** Reads a dataset file. The name's extension says which kind; pasted text may have none. */
export async function readTable(name: string, bytes: Uint8Array, sheet?: string): Promise<Table> {
  refuseOversized(bytes.length);
  const extension = /\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '';
  if (/^(xls|xlsb|ods|numbers|parquet|ya?ml|zip|gz)$/.test(extension))
    throw new Refusal(
      `A .${extension} file cannot be read as a dataset. Save it as CSV, TSV, xlsx, JSON or JSON Lines.`,
    );
  const table = withoutArchived(
    /^xls[xm]$/.test(extension) ? await readWorkbook(bytes, sheet) : readText(bytes, extension),
  );
  if (table.rows.length === 0)
    throw new Refusal(`The file has no items${table.flat ? ' below its header' : ''}.`);
  // UTF-16 with no byte-order mark is also valid UTF-8, full of NULs.
  if (table.columns.some((column) => column.includes('\0')))
    throw new Refusal('A column name holds a NUL character. Save the file as UTF-8 text.');
  refuseAbove(table.rows.length, LIMITS.items, 'item');
  return table;
}

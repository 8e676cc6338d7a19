// Unpacks an xlsx file within limits, and mends the cells that its reader would get wrong.
import { strFromU8, strToU8, Unzip, UnzipInflate, unzipSync, zipSync } from 'fflate';
import { Refusal } from '../../errors';
import { LIMITS } from './table';

const MOST_CELLS = 20_000_000;
/** A cell that has content. Some programs give their tags a prefix. */
const CELL = /<(?:\w+:)?c(\s[^<>]*)(?<!\/)>((?:(?!<\/?(?:\w+:)?c[\s>]).)*)<\/(?:\w+:)?c>/gs;

/** Counts unpacked bytes, and refuses the workbook once they pass the limit. */
function meter(): (bytes: number) => void {
  let total = 0;
  return (bytes) => {
    total += bytes;
    if (total > LIMITS.unzippedMegabytes * 2 ** 20)
      throw new Refusal(
        `The workbook unpacks to more than ${LIMITS.unzippedMegabytes} MB. Save the sheet as CSV.`,
      );
  };
}

function unpack(bytes: Uint8Array): Record<string, Uint8Array> {
  // The sizes that an archive declares may be false, so it is first inflated piece by piece, and counted.
  const inflated = meter();
  let size = 0;
  const stream = new Unzip((file) => {
    file.ondata = (_error, chunk) => (size += chunk?.length ?? 0);
    file.start();
  });
  stream.register(UnzipInflate);
  for (let start = 0; start < bytes.length; start += 2 ** 14) {
    size = 0;
    stream.push(bytes.subarray(start, start + 2 ** 14));
    inflated(size);
  }
  const declared = meter();
  return unzipSync(bytes, {
    filter({ name, originalSize }) {
      declared(originalSize);
      return /\.(xml|rels)$/.test(name);
    },
  });
}

/** For each cell style, the digits that a format such as 00000 pads a number to. */
function paddings(styles: string): number[] {
  const formats = [...styles.matchAll(/<numFmt [^<>]*>/g)].map(([tag]) => tag);
  const cellStyles = styles.slice(styles.indexOf('<cellXfs'), styles.indexOf('</cellXfs>'));
  const idOf = (tag: string): string | undefined => /numFmtId="(\d+)"/.exec(tag)?.[1];
  const digits = new Map(formats.map((tag) => [idOf(tag), /formatCode="(0{1,40})"/.exec(tag)?.[1]?.length]));
  return [...cellStyles.matchAll(/<xf\b[^<>]*>/g)].map(([tag]) => digits.get(idOf(tag)) ?? 0);
}

/** Returns the sheet's XML if any of it had to change. */
function mendSheet(xml: string, padding: number[]): string | undefined {
  let rows = 0;
  let columns = 1;
  for (const [, row] of xml.matchAll(/<(?:\w+:)?row [^<>]*?\br="(\d+)"/g)) rows = Math.max(rows, Number(row));
  let mended = '';
  let copied = 0;
  for (const { 0: cell, 1: attributes = '', 2: content = '', index } of xml.matchAll(CELL)) {
    const [, letters = '', row = ''] = /\br=["']([A-Z]+)(\d+)/.exec(attributes) ?? [];
    rows = Math.max(rows, Number(row));
    columns = Math.max(
      columns,
      [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0),
    );
    const value = /<(?:\w+:)?v\b[^<>]*>([^<]*)/.exec(content)?.[1];
    const type = /\bt="(\w+)"/.exec(attributes)?.[1] ?? 'n';
    if (/^\s*<(\w+:)?f\b/.test(content) && (type === 'str' ? value === undefined : !value))
      throw new Refusal(
        `Cell ${letters}${row} has a formula with no saved result. Open the workbook in a spreadsheet program and save it again.`,
      );
    const digits =
      type === 'n' && /^\d+$/.test(value ?? '') && padding[Number(/\bs="(\d+)"/.exec(attributes)?.[1])];
    if (type !== 'e' && !digits) continue;
    mended += `${xml.slice(copied, index)}<c r="${letters}${row}" t="str"><v>${value?.padStart(digits || 0, '0') ?? ''}</v></c>`;
    copied = index + cell.length;
  }
  if (rows * columns > MOST_CELLS)
    throw new Refusal(
      `A sheet spans ${rows} rows and ${columns} columns, which is more than 20 million cells. Clear what lies outside the table.`,
    );
  return copied > 0 ? mended + xml.slice(copied) : undefined;
}

/** The workbook again, with errors (#N/A) and padded numbers (007) as the text that they show. */
export function mendWorkbook(bytes: Uint8Array): { archive: Uint8Array; hiddenSheets: boolean[] } {
  const parts = unpack(bytes);
  const textOf = (name: string): string => strFromU8(parts[name] ?? new Uint8Array());
  const padding = paddings(textOf('xl/styles.xml'));
  for (const name of Object.keys(parts)) {
    const mended = name.startsWith('xl/worksheets/') && mendSheet(textOf(name), padding);
    if (mended) parts[name] = strToU8(mended);
  }
  const sheets = [...textOf('xl/workbook.xml').matchAll(/<sheet [^>]*>/g)];
  return {
    archive: zipSync(parts, { level: 0 }),
    hiddenSheets: sheets.map(([tag]) => /state="(very)?hidden"/i.test(tag)),
  };
}

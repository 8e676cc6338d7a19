import { Refusal } from '../../errors';
import { count } from '../../format';

export const LIMITS = {
  megabytes: 100,
  unzippedMegabytes: 250,
  items: 500_000,
  columns: 500,
  files: 20_000,
};

/** `at` counts from 1, in the table's `unit`. */
export type Row = { at: number; cells: Record<string, unknown> };

/** A file as read, before its columns are given their uses. */
export type Table = {
  columns: string[];
  rows: Row[];
  unit: 'Line' | 'Row' | 'Entry';
  /** Whether every cell is text, as in a spreadsheet. */
  flat: boolean;
  /** What was left out, and why. */
  notes: string[];
};

export function refuseAbove(amount: number, most: number, noun: string): void {
  if (amount > most) throw new Refusal(`A dataset may have at most ${count(most, noun)}.`);
}

export function refuseOversized(bytes: number): void {
  if (bytes > LIMITS.megabytes * 2 ** 20)
    throw new Refusal(`A dataset may hold at most ${LIMITS.megabytes} MB.`);
}

/** Equal for column names that differ only by case, spacing or Unicode form. */
export function columnKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s|(?<=[^_])_/g, '');
}

export function findColumn(columns: string[], name: string): string | undefined {
  return columns.includes(name) ? name : columns.find((column) => columnKey(column) === columnKey(name));
}

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '');
}

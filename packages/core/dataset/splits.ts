import { Refusal } from '../errors';
import { count, head } from '../format';
import { generator } from '../search/random';
import type { Split } from '../search/types';
import type { Sizes, SplitSpec } from '../study/dataset';
import { fill, type Group, sizeOf, stratified } from './deal';
import { SPLITS } from './item';

/** Fewer items than this are not split by default. */
export const FEWEST_TO_SPLIT = 30;
export const DEFAULT_SHARES: Sizes = { fit: 0.4, validation: 0.3, test: 0.3 };
const FEWEST_HELD_OUT = 5;
const AFRESH = 'Set dataset.seed to a new number to deal the splits afresh.';

const SPLIT_WORDS: Record<Split, string[]> = {
  fit: ['fit', 'train', 'training'],
  validation: ['validation', 'valid', 'val', 'dev'],
  test: ['test', 'testing', 'holdout'],
};

export type Entry = {
  /** Equal for duplicate inputs. */
  group: string;
  label: string;
  /** The split that this input had in an earlier version. */
  earlier?: Split;
  /** What the split column says. */
  named?: Split;
};

/** For each split, indexes into the entries, in an order of which every prefix is a fair sample. */
export type Splits = Record<Split, number[]> & { notes: string[] };

export function splitNamed(cell: string): Split {
  const split = SPLITS.find((name) => SPLIT_WORDS[name].includes(cell.trim().toLowerCase()));
  if (split) return split;
  throw new Refusal(`"${head(cell, 40)}" names no split: write fit (or train), validation (or dev) or test`);
}

/** The split that the proposer sees most of wins, so that nothing it has seen is held out. */
function mostSeen(splits: (Split | undefined)[]): Split | undefined {
  return SPLITS.find((split) => splits.includes(split));
}

function groupsOf(entries: Entry[]): Group[] {
  const groups = new Map<string, Group>();
  entries.forEach(({ group: key, label, earlier }, row) => {
    const group = groups.get(key) ?? { key, label, rows: [] };
    group.rows.push(row);
    group.split = mostSeen([group.split, earlier]);
    groups.set(key, group);
  });
  return [...groups.values()].sort((a, b) => (a.key < b.key ? -1 : 1));
}

function sizesIn(groups: Group[]): string {
  return SPLITS.map((split) => `${sizeOf(groups, split)} ${split}`).join(', ');
}

/** Returns the most items that each split may use. */
function dealSizes(order: Group[], sizes: Sizes, total: number): Partial<Sizes> {
  const sum = sizes.fit + sizes.validation + sizes.test;
  // Three counts add up to at least 3, and three shares to at most 1.
  const counted = sum > 2;
  const wanted = (split: Split): number => (counted ? sizes[split] : Math.round(sizes[split] * total));
  if (counted && sum > total)
    throw new Refusal(
      `The split asks for ${count(sum, 'item')} (${sizes.fit} fit, ${sizes.validation} validation, ${sizes.test} test), but the dataset has ${total.toLocaleString('en-US')}.`,
    );
  const inherited = order.some((group) => group.split);
  fill(order, 'test', wanted('test'));
  fill(order, 'validation', wanted('validation'));
  fill(order, 'fit', !counted && sum > 0.98 ? total : wanted('fit'));
  if (counted && SPLITS.some((split) => sizeOf(order, split) < sizes[split]))
    throw new Refusal(
      `The split asks for ${sizes.fit} fit, ${sizes.validation} validation and ${sizes.test} test items, but the data gives ${sizesIn(order)}, as duplicate inputs stay together${inherited ? ` and inputs keep their earlier split. ${AFRESH}` : '.'}`,
    );
  return counted ? sizes : {};
}

/** Returns what was done differently from the column. */
function dealByColumn(order: Group[], entries: Entry[]): string[] {
  const notes: string[] = [];
  const missing = (['test', 'validation'] as const).filter(
    (split) => !entries.some(({ named }) => named === split),
  );
  let moved = 0;
  let changed = 0;
  for (const group of order) {
    const named = group.rows.map((row) => entries[row]?.named);
    const split = mostSeen(named);
    moved += named.filter((other) => other !== split).length;
    // The splits that the column lacks are drawn from its fit items.
    if (split === 'fit' && (!group.split || missing.some((lacking) => lacking === group.split))) continue;
    if (group.split && group.split !== split) changed += named.length;
    group.split = split;
  }
  if (changed > 0)
    throw new Refusal(
      `The split column moves ${count(changed, 'item')} out of the split that an earlier study used. ${AFRESH}`,
    );
  if (moved > 0)
    notes.push(
      `The split column puts duplicate inputs in different splits, so ${count(moved, 'held-out item')} joined the copy that is less held out.`,
    );
  const share = Math.round(entries.filter(({ named }) => named === 'fit').length * 0.3);
  for (const split of missing) {
    fill(order, split, share);
    notes.push(
      `The split column names no ${split} items, so ${sizeOf(order, split)} were drawn from its fit items.`,
    );
  }
  fill(order, 'fit', entries.length);
  return notes;
}

/** Deals items into splits. The result depends on the inputs and the seed, not on the order of the rows. */
export function dealSplits(entries: Entry[], spec: SplitSpec | undefined, seed: number): Splits {
  const order = stratified(groupsOf(entries), generator(seed, 1));
  const dealtBefore = order.some(({ split }) => split);
  const heldOutBefore = order.some(({ split }) => split && split !== 'fit');
  const notes: string[] = [];
  let most: Partial<Sizes> = {};
  let whole = spec === 'none' || (!spec && order.length < FEWEST_TO_SPLIT && !heldOutBefore);
  if (typeof spec === 'object' && 'column' in spec) notes.push(...dealByColumn(order, entries));
  else if (spec !== 'none' && !whole) most = dealSizes(order, spec ?? DEFAULT_SHARES, entries.length);

  if (!spec && !whole && !heldOutBefore && sizeOf(order, 'validation') < FEWEST_HELD_OUT) {
    whole = true;
    notes.push(
      `Too few distinct items are left to hold any out.${dealtBefore ? ` Earlier studies were fitted to the rest. ${AFRESH}` : ''}`,
    );
  }
  if (whole) for (const group of order) group.split = 'fit';
  else if (SPLITS.some((split) => sizeOf(order, split) === 0))
    throw new Refusal(
      `Each split needs an item, but ${count(entries.length, 'item')} give ${sizesIn(order)}. Add items, or write "split: none".`,
    );

  const rowsOf = (split: Split): number[] => {
    const members = order
      .filter((group) => group.split === split)
      .flatMap(({ label, rows }) => rows.map((row) => ({ label, row })))
      .slice(0, most[split]);
    return stratified(members, generator(seed, 2)).map(({ row }) => row);
  };
  return { fit: rowsOf('fit'), validation: rowsOf('validation'), test: rowsOf('test'), notes };
}

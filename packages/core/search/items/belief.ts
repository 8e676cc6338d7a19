// What kind of change a candidate is, going by which failures it fixes.
import { sumSimple as sum } from 'simple-statistics';
import type { Search } from '../state';
import { type Compared, mends, type Strata, unseen } from './evidence';
import { flukeRate, survival } from './flukes';
import { type ItemsRecord, recordOf } from './record';

/** A change does nothing, copies the items that it was shown, or is a real fix. */
export type Kinds = Record<'inert' | 'copy' | 'real', number>;

/** The shares of all failures that a real fix may mend, and of those shown that a copy does. */
export const REACH = [0.04, 0.1, 0.25];
export const COPIED = [0.5, 0.85];
/** The chance that a real fix mends a failure at which it was aimed. */
export const AIMED = 0.85;
/** Proposals without a keep after which a real fix is taken to be half as common. */
const DRY = 42;

function averageOf(logs: number[]): number {
  const top = Math.max(...logs);
  return top + Math.log(sum(logs.map((log) => Math.exp(log - top))) / logs.length);
}

/** The log of how much better than chance an answer is explained by a change that mends this share of such items. */
export function lift(record: ItemsRecord, item: Compared, share: number): number {
  if (!mends(item)) return Math.log(1 - share);
  const { entry, answer } = item;
  const reruns = answer.runs - 1 + Math.max(0, Math.min(answer.runs, entry.runs - 2));
  return Math.log(1 - share + share / flukeRate(record, entry) / survival(record) ** reruns);
}

/** The log of each kind's weight: how common it is, times how much better than chance it explains the answers. */
function weigh(search: Search, shown: Compared[], others: Compared[]): Kinds {
  const record = recordOf(search);
  const one = (item: Compared, share: number): number => lift(record, item, share);
  const all = (items: Compared[], share: number): number => sum(items.map((item) => one(item, share)));
  // A real fix aims at one of the failures shown, less likely one that has resisted others, or at all if they are alike.
  const aim = (item: Compared, share: number): number =>
    one(item, AIMED / (1 + item.entry.resisted / 8)) - one(item, share);
  const atOne = (share: number): number =>
    shown.length === 0 ? 0 : all(shown, share) + averageOf(shown.map((item) => aim(item, share)));
  const atAll = Math.log(Math.min(10, Math.max(2, shown.length)) / 15) + all(shown, AIMED);
  const real = averageOf(REACH.map((share) => averageOf([atOne(share), atAll]) + all(others, share)));
  return {
    inert: Math.log(0.75),
    copy: Math.log(0.75) + averageOf(COPIED.map((share) => all(shown, share))),
    real: real + Math.log(2 / (1 + (search.state.sinceKeep / DRY) ** 2)),
  };
}

/** The log-odds that a change is a real fix, going by its answers to these failures. */
export function oddsOf(search: Search, shown: Compared[], others: Compared[]): number {
  const { inert, copy, real } = weigh(search, shown, others);
  return real - averageOf([inert, copy]) - Math.LN2;
}

export function belief(search: Search, strata: Strata): number {
  return oddsOf(search, strata.shown.run, unseen(strata));
}

/** How far the answers have moved the belief from what it was before any. */
export function support(search: Search, strata: Strata): number {
  return belief(search, strata) - oddsOf(search, [], []);
}

export function chancesOf(search: Search, strata: Strata): Kinds {
  const { inert, copy, real } = weigh(search, strata.shown.run, unseen(strata));
  const total = averageOf([inert, copy, real]) + Math.log(3);
  return { inert: Math.exp(inert - total), copy: Math.exp(copy - total), real: Math.exp(real - total) };
}

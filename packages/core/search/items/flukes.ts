// How often items move by chance: when the same code runs again (jitter), or under a change that does nothing.
import type { Search } from '../state';
import { type Entry, type ItemsRecord, recordOf } from './record';

/** Gains that must have repeated, with none failing, before items are taken to have no jitter. */
const RECHECKS = 6;

/** The variance of one run of one item. */
export function jitterOf(search: Search): number {
  const { squares, reruns } = recordOf(search).jitter;
  return squares && squares / reruns / 2;
}

/** Whether a gain on an item may fail to repeat. */
export function shaky(search: Search): boolean {
  return jitterOf(search) > 0 || recordOf(search).jitter.rechecks < RECHECKS;
}

/** The chance that a fluke outlasts one more run. It is 1 where no gain has ever failed to repeat. */
export function survival({ jitter }: ItemsRecord): number {
  return Math.max(0.5, 1 - (3.5 * jitter.undone) / (jitter.rechecks + 2));
}

/** The chance that a change with no real effect improves this item. It is never nil, however still the item has been. */
export function flukeRate({ flukes }: ItemsRecord, { tried, moved }: Entry): number {
  const overall = (flukes.moved + 0.8) / (flukes.tried + 12);
  return Math.min(0.9, overall / 10 + (moved + 2 * overall) / (tried + 2));
}

/** Whether no item has been seen to improve by chance: then any gain with no loss is real. */
export function steady(search: Search): boolean {
  const { flukes } = recordOf(search);
  return flukes.moved < Math.min(3, 0.5 + flukes.tried / 100);
}

import { count, figure } from '../../format';
import { constant } from '../../statistics/estimate';
import { proposalPrice, room } from '../budget';
import { freshSeed } from '../random';
import { noteSeedIgnored } from '../seed';
import { note, type Search, upward } from '../state';
import type { Changes, Run } from '../types';
import { jitterOf } from './flukes';
import {
  deciding,
  type Item,
  itemName,
  level,
  type OpenSplit,
  poolSize,
  recordOf,
  repeatsOf,
  runsOn,
  sample,
  sizeOfSplit,
  unsplit,
} from './record';

/** The first run is small, since what an item costs is not yet known. */
const FIRST_ITEMS = 16;

/** Whether a cap, not the number of candidates, will end the climb. */
export function thrifty(search: Search): boolean {
  return proposalPrice(search) < Infinity;
}

export function unexplored(search: Search, split: OpenSplit, upTo: number): Item[] {
  const known = recordOf(search)[split].length;
  const to = Math.min(upTo, poolSize(search, split));
  if (to <= known) return [];
  return sample(search, split, known, Math.min(to, known + room(search, 2))).map((position) => ({
    split,
    position,
  }));
}

/** The whole deciding split, in the order in which the record samples it. */
export function fullPass(search: Search, tree: Changes, reuse: boolean): Run[] {
  const split = deciding(search);
  const positions = sample(search, split, 0, sizeOfSplit(search, split));
  return [{ tree, seed: freshSeed(search), items: { split, positions }, reuse }];
}

/** A limit needs a full pass of the baseline, and one of "baseline" up to three, to learn that metric's noise. */
function limitsUnknown({ config, state }: Search): boolean {
  return config.limits.some(({ metric, min, max }) => {
    const passes = state.baselineMetrics[metric] ?? [];
    if (min !== 'baseline' && max !== 'baseline') return passes.length < 1;
    return passes.length < (constant(passes) ? 2 : 3);
  });
}

function preflight(search: Search): Run[] {
  const split = deciding(search);
  const { [split]: known, jitter } = recordOf(search);
  const run = (items: Item[]): Run[] => runsOn([], items, freshSeed(search));
  if (known.length === 0) {
    const size = Math.min(FIRST_ITEMS, poolSize(search, split), Math.ceil(room(search) / 4) || 1);
    return run(sample(search, split, 0, size).map((position) => ({ split, position })));
  }
  if (limitsUnknown(search)) return fullPass(search, [], false);
  const more = unexplored(search, split, thrifty(search) ? 30 : 300);
  if (more.length > 0) return run(more);
  if (jitter.reruns === 0) return run(known.slice(0, Math.min(room(search), thrifty(search) ? 8 : 32)));
  return run(known.filter(({ runs }) => runs < repeatsOf(search)).slice(0, room(search)));
}

export function survey(search: Search): Run[] {
  const { state } = search;
  if (state.phase === 'preflight') return preflight(search);
  if (state.sound) return [];
  if (search.config.limits.length > 0) return fullPass(search, state.line, true);
  return runsOn(state.line, recordOf(search)[deciding(search)], freshSeed(search));
}

export function noise(search: Search): number | null {
  if (recordOf(search).jitter.reruns === 0) return null;
  return Math.sqrt(jitterOf(search) / sizeOfSplit(search, deciding(search)));
}

export function plan(search: Search): void {
  const { jitter, [deciding(search)]: known } = recordOf(search);
  const items = `${known.length} of ${count(sizeOfSplit(search, deciding(search)), itemName(search))}`;
  const found =
    jitter.squares > 0
      ? `put the noise of a full pass at about ${figure(noise(search) ?? 0, 2)}`
      : 'gave the same scores';
  const rerun =
    jitter.reruns > 0 ? ` Running ${Math.min(known.length, jitter.reruns)} of them again ${found}.` : '';
  note(search, 'noise', `The baseline scored ${figure(upward(search, level(search)))} on ${items}.${rerun}`);
  if (unsplit(search) && noise(search) === 0) noteSeedIgnored(search);
}

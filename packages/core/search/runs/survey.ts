import { count, figure } from '../../format';
import { room } from '../budget';
import { freshSeed } from '../random';
import { noteSeedIgnored, noteSeedUnheeded } from '../seed';
import { note, type Search, upward } from '../state';
import type { Changes, Run } from '../types';
import { recordOf, STALE } from './record';

const PREFLIGHT_RUNS = 3;

export function repeat(search: Search, tree: Changes, times: number): Run[] {
  return Array.from({ length: Math.max(0, times) }, () => ({ tree, seed: freshSeed(search) }));
}

/** A tree's first run goes alone, to show what a run costs. Then come the repeats that show its noise. */
export function survey(search: Search): Run[] {
  const { line, phase, epoch } = search.state;
  const best = recordOf(search);
  if (best.runs === 0 || best.epoch !== epoch) return repeat(search, line, 1);
  if (phase === 'preflight') {
    if (best.runs >= PREFLIGHT_RUNS || room(search) < 1) return [];
    // Once two seeds have differed, the first comes again, to show whether it is the seed that moves the score.
    return best.noise > 0 && best.first ? [{ tree: line, seed: best.first.seed }] : repeat(search, line, 1);
  }
  if (best.noise === 0) return [];
  const wanted = Math.max(PREFLIGHT_RUNS - 1 - best.gaps.length, Number(best.level.variance > STALE));
  return wanted > 0 ? repeat(search, line, Math.min(wanted, room(search, wanted))) : [];
}

export function plan(search: Search): void {
  const { noise, runs, level, first } = recordOf(search);
  const baseline = `The baseline scored ${figure(upward(search, level.mean))}`;
  if (runs < 2) {
    note(search, 'noise', `${baseline} in its only run, so its noise is unknown.`);
  } else if (noise > 0) {
    const spread = `with noise of about ${figure(noise, 2)} in each`;
    note(
      search,
      'noise',
      `${baseline} over ${count(runs, 'run')}, ${spread}. Close calls are run again, or audited.`,
    );
    if (first?.gap !== undefined) noteSeedUnheeded(search, first.gap, noise);
  } else {
    note(
      search,
      'noise',
      `${baseline} in each of ${count(runs, 'run')}, so no candidate is run again for noise.`,
    );
    noteSeedIgnored(search);
  }
}

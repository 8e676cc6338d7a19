// Audits a dataset study one change at a time: without it, do the items on whose word it was kept fail again?
import { mean, sumSimple as sum } from 'simple-statistics';
import { count } from '../../format';
import { type Estimate, zOf } from '../../statistics/estimate';
import type { Auditor } from '../gauge';
import { freshSeed } from '../random';
import { type Kept, type Search, sameTree } from '../state';
import { type Observed, sizeOf } from '../steps';
import type { Changes, Run } from '../types';
import { estimated } from '../words';
import { belief, oddsOf } from './belief';
import { compared, improved, onValidation, type Strata, unseen, worsened } from './evidence';
import { jitterOf } from './flukes';
import { answersOf, deciding, type Item, keyOf, recordOf, runsOn, unsplit } from './record';
import { fullPass, thrifty } from './survey';

/** The most items on which the pruned patch is tried. */
const PANEL = 12;
const MOST_WITNESSES = 6;
/** The standard errors on validation, or the log-odds of a real fix, at which a keep needs no audit. */
const SURE = { z: 3, odds: 2.8 };

function doubtOf(search: Search, strata: Strata, effect: Estimate): number {
  // With no split any change may be made needless by a later one; the oldest is asked first.
  if (unsplit(search)) return 1 / (1 + search.state.proposed);
  const exact = !thrifty(search) && jitterOf(search) === 0 && strata.passes.left.length === 0;
  if (zOf(effect) >= SURE.z || (exact && worsened(onValidation(strata)) === 0)) return 0;
  return Math.max(0, SURE.odds - belief(search, strata));
}

/** How much a keep is in doubt, and its witnesses: the items that it improved unseen, unless the shown ones sufficed. */
export function doubtsOf(
  search: Search,
  strata: Strata,
  effect: Estimate,
): Pick<Kept, 'doubt' | 'witnesses'> {
  const sufficed = improved(unseen(strata)) === 0 || oddsOf(search, strata.shown.run, []) > 0.6;
  const witnesses = (sufficed ? compared(strata) : unseen(strata))
    .filter(({ gain }) => gain > 0)
    .sort((a, b) => b.gain - a.gain)
    .slice(0, MOST_WITNESSES)
    .map(({ entry: { split, position } }) => ({ split, position }));
  const doubt = doubtOf(search, strata, effect);
  return doubt > 0 && witnesses.length > 0 ? { doubt, witnesses } : { doubt: 0 };
}

function paired(search: Search, without: Changes, tree: Changes, items: Item[]): Run[] {
  const seed = freshSeed(search);
  return [...runsOn(without, items, seed), ...runsOn(tree, items, seed)];
}

/** The items that have told the kept changes apart. With no split, all of them. */
function panel(search: Search): Item[] {
  const entries = recordOf(search)[deciding(search)];
  return unsplit(search) ? entries : entries.filter(({ swung }) => swung).slice(0, PANEL);
}

function pairs(search: Search): number {
  return jitterOf(search) > 0 ? 3 : 1;
}

function round(search: Search, tree: Changes, [change]: Kept[], units: number): ReturnType<Auditor['round']> {
  if (!change?.witnesses) return undefined;
  const { candidate, witnesses } = change;
  const without = tree.filter((other) => other !== candidate);
  const runs = Array.from({ length: pairs(search) }, () => paired(search, without, tree, witnesses)).flat();
  return sizeOf(runs) + 2 * panel(search).length <= units ? { changes: [candidate], runs } : undefined;
}

/** For each item, how much better it scores in the runs of trees that pass the test than in the others. */
function gains(search: Search, observed: Observed[], has: (tree: Changes) => boolean): number[] {
  const signed = new Map<number, number[]>();
  for (const run of observed) {
    for (const answer of answersOf(search, run))
      signed.set(keyOf(answer), [
        ...(signed.get(keyOf(answer)) ?? []),
        has(run.tree) ? answer.score : -answer.score,
      ]);
  }
  return [...signed.values()].map((scores) => 2 * mean(scores));
}

function weigh(search: Search, changes: Kept[], observed: Observed[]): Kept[] {
  for (const change of changes) {
    const moved = gains(search, observed, (tree) => tree.includes(change.candidate));
    change.idle = sum(moved) <= 1e-9;
    change.finding = `its effect was ${estimated(change.effect)} in the climb, and in the audit ${moved.filter((gain) => gain > 1e-9).length} of ${count(moved.length, 'item')} that it had improved scored worse without it`;
  }
  return changes;
}

export const itemsAuditor: Auditor = {
  appetite: (search, doubts) =>
    2 * (panel(search).length + pairs(search) * sum(doubts.map(({ witnesses }) => witnesses?.length ?? 0))),
  round,
  weigh,
  holds: (_, { idle }) => !idle,
  hold: (search, pruned) =>
    search.config.limits.length > 0
      ? [...fullPass(search, pruned, false), ...fullPass(search, search.state.line, true)]
      : paired(search, pruned, search.state.line, panel(search)),
  loss(search, observed) {
    const lost = gains(search, observed, (tree) => sameTree(tree, search.state.line));
    const items = recordOf(search)[deciding(search)].length;
    const squares = unsplit(search)
      ? 2 * jitterOf(search) * lost.filter((gain) => gain !== 0).length
      : sum(lost.map((gain) => gain ** 2));
    const loss = { mean: sum(lost) / items, variance: squares / items ** 2 };
    return zOf(loss) > 2 ? loss : null;
  },
};

// Which failures a proposer is shown, and the runs of the best that come first.
import { room } from '../budget';
import { freshSeed } from '../random';
import type { Search } from '../state';
import type { Run } from '../types';
import { shaky } from './flukes';
import { ceiling, type Entry, failing, type OpenSplit, poolSize, recordOf, runsOn, unsplit } from './record';
import { scarce } from './scarce';
import { thrifty, unexplored } from './survey';

/** The gates need at least so many known failures in each split. */
const FEWEST_FAILURES = 8;
/** Proposals without a keep that earn each pass one more run, and the most that it gets. */
const STALL = 6;
const MOST_RUNS = 8;

/**
 * On a budget, a stalled climb shows fewer failures, so that rare kinds get their turn. Every third proposal is
 * shown at most a fifth of them: on a small dataset that leaves some to test a fix on. Where failures are scarce,
 * every other is shown one alone; the rest see several, since a copy tends to mend more of them than a fix does.
 */
function amountToShow(search: Search, candidate: number): number {
  if (!thrifty(search)) return 20;
  if (scarce(search)) return candidate % 2 === 0 ? 1 : 5;
  const amount = Math.max(3, Math.round(9 - 0.4 * search.state.sinceKeep));
  if (unsplit(search) || candidate % 3 !== 0) return amount;
  return Math.min(amount, Math.ceil(failing(search, 'fit').length / 5));
}

/** Those shown least often, and of those the worst. Ties fall differently each time, so that the groups vary. */
function toShow(search: Search, failures: Entry[], candidate: number): Entry[] {
  const lot = ({ position, shown }: Entry): number => ((position + 1) * (shown + 1) * 0.618) % 1;
  return failures
    .sort((a, b) => a.shown - b.shown || a.score - b.score || lot(a) - lot(b))
    .slice(0, amountToShow(search, candidate));
}

/** How many of a split's items the record should hold by now: more as the climb goes on, and more on a large budget. */
function breadth(search: Search, split: OpenSplit): number {
  const known = recordOf(search)[split].length;
  if (known === poolSize(search, split)) return known;
  const { climbUnits } = search.state.costs;
  const failures = failing(search, split).length;
  const [stride, due] = thrifty(search)
    ? [10, 18 + (split === 'fit' ? 0.18 : 0.07) * climbUnits + 0.028 * room(search)]
    : [50, (split === 'fit' ? 100 : 300) + 0.1 * climbUnits];
  // It is failures that the gates need, so where most items fall short, fewer items do.
  if (thrifty(search) && failures >= 0.45 * due) return known;
  return Math.max(stride * Math.floor(due / stride), failures < FEWEST_FAILURES ? known + stride : 0);
}

/** With too few failures to work on, the passes are run again to find any that fail now and then. */
function doubtedPasses(search: Search): Entry[] {
  const { fit, validation } = recordOf(search);
  const below = (enough: number): Entry[] =>
    fit
      .concat(validation)
      .filter(({ score }) => score >= ceiling(search))
      .filter(({ epoch, runs }) => epoch !== search.state.epoch || runs < enough);
  if (unsplit(search)) return failing(search, 'fit').length > 0 ? [] : below(shaky(search) ? MOST_RUNS : 3);
  const stalls = Math.floor(search.state.sinceKeep / STALL);
  return stalls > 0 && scarce(search) ? below(shaky(search) ? Math.min(MOST_RUNS, 2 + stalls) : 0) : [];
}

/** The runs due before a proposal: the record widens, and what is to be shown must still fail. */
export function briefing(search: Search): Run[] {
  const { line, epoch, proposed } = search.state;
  const items = [
    ...doubtedPasses(search),
    ...toShow(search, failing(search, 'fit'), proposed + 1).filter((entry) => entry.epoch !== epoch),
    ...unexplored(search, 'fit', breadth(search, 'fit')),
    ...unexplored(search, 'validation', breadth(search, 'validation')),
  ];
  return items.length === 0 ? [] : runsOn(line, items, freshSeed(search));
}

export function failures(search: Search): number[] {
  const { epoch, proposed } = search.state;
  const fresh = failing(search, 'fit').filter((entry) => entry.epoch === epoch);
  const shown = toShow(search, fresh, proposed);
  for (const entry of shown) entry.shown++;
  return shown.map((entry) => entry.position);
}

import type { Estimate } from '../statistics/estimate';
import { itemsGauge } from './items/gauge';
import type { Item } from './items/record';
import { runsGauge } from './runs/gauge';
import type { Kept, Search, Trial } from './state';
import type { Observed } from './steps';
import type { Changes, Run } from './types';

/** `why` is a phrase with its numbers, such as "3.1% worse in 2 runs; noise is 0.8%". */
export type Decision =
  | { kind: 'measure'; runs: Run[] }
  | { kind: 'keep'; why: string; effect: Estimate; doubt: number; witnesses?: Item[] }
  | { kind: 'discard'; why: string; unclear?: boolean };

/** How trees are measured and compared: by whole runs, or item by item. The phases are the same for both. */
export type Gauge = {
  /** The runs still needed before candidates can be judged against the best; none once it is known. */
  survey(search: Search): Run[];
  /** With a dataset: the runs due before a proposal, and the fit failures to show its proposer. */
  briefing(search: Search): Run[];
  failures(search: Search): number[];
  /** Takes in runs of the best, and of the trial if there is one. */
  record(search: Search, observed: Observed[], trial?: Trial): void;
  /** With `last`, nothing more can be paid for: it must keep or discard. */
  decide(search: Search, trial: Trial, last: boolean): Decision;
  /** Whether it has already lost to the earlier best that it was measured against. */
  hasLost(search: Search, trial: Trial): boolean;
  /** Learns from a trial that has its verdict; a kept one's measurements become the best's. */
  settle(search: Search, trial: Trial, kept: boolean): void;
  scoreOf(search: Search, trial: Trial): { score: number | null; provisional: boolean };
  /** The standard deviation of one full run; null until known. */
  noise(search: Search): number | null;
  /** The best's score as far as it is known, and the runs that would make it a full measurement. */
  best(search: Search): number;
  fullRuns(search: Search): Run[];
  /** Runs or items that a candidate takes when nothing is scarce, and the least on which it can be kept. */
  appetite(search: Search): { ample: number; least: number };
  /** Sentences on what preflight found. */
  plan(search: Search): void;
  auditor: Auditor;
};

/** How doubtful keeps are measured again. */
export type Auditor = {
  /** The runs or items that are worth spending on these doubts. */
  appetite(search: Search, doubts: Kept[]): number;
  /** Runs that switch some of the doubts off in `tree`, within so many runs or items; none if too few. */
  round(
    search: Search,
    tree: Changes,
    doubts: Kept[],
    units: number,
  ): { changes: Changes; runs: Run[] } | undefined;
  /** Notes on each change what a round found of it. Returns those that need no further round. */
  weigh(search: Search, changes: Kept[], observed: Observed[]): Kept[];
  /** Whether a change stays, on all that is known of it. */
  holds(search: Search, change: Kept): boolean;
  /** Runs that try the pruned patch against the line, and how much it lost in them, if it clearly did. */
  hold(search: Search, pruned: Changes): Run[];
  loss(search: Search, observed: Observed[]): Estimate | null;
};

export function gaugeOf({ config }: Search): Gauge {
  return config.dataset ? itemsGauge : runsGauge;
}

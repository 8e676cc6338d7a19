import type { Estimate } from '../statistics/estimate';
import type { Metrics } from '../study/objective';
import type { StopReason } from '../study/stop';
import type { Answer } from './items/evidence';
import type { Item, ItemsRecord } from './items/record';
import type { PeopleRecord } from './people/record';
import type { RunsEvidence, RunsRecord } from './runs/record';
import type { Changes, Failure, Final, Fold, Note, Phase, SearchConfig, Spent, SplitScores } from './types';

/** A candidate that has no verdict yet. */
export type Trial = {
  candidate: number;
  /** Only a ready one is measured. A shelved one waits for its turn to be reworked; the others are with the proposer. */
  stage: 'proposing' | 'ready' | 'repairing' | 'shelved' | 'reworking';
  /** The tree that its proposer edited. */
  parent: Changes;
  /** The tree on which it is being judged, and the `epoch` of the best that it is judged against. */
  on: Changes;
  epoch: number;
  /** Joined when it was proposed on an earlier best; apart once it has failed to merge with the best. */
  branch?: 'joined' | 'apart';
  /** Why it was sent back for repair, and why it is to be reworked. */
  crash?: string;
  conflict?: string;
  reworks: number;
  checked: boolean;
  /** Whether it raised a flag on the tree that it is on; absent until it has been vetted there. */
  flagged?: boolean;
  /** Set once its change may run. */
  cleared?: boolean;
  /** Set once the best has failed beside it. */
  stumbled?: true;
  growth: number;
  shown: number[];
  /** The mean of each limited metric over its full runs. */
  limited: { metrics: Metrics; runs: number };
  runs?: RunsEvidence;
  items?: Answer[];
};

/** Its fields may be replaced, but what they hold is never changed in place: the store relies on that. */
export type Kept = {
  candidate: number;
  simplifies: boolean;
  /** What the climb measured of it; positive when better. */
  effect: Readonly<Estimate>;
  /** Above 0 when the climb's evidence falls short of sure, by that many standard errors. */
  doubt: number;
  /** While it is audited: its effect in the audit's runs, or whether its witnesses did as well without it. */
  found?: Readonly<Estimate>;
  idle?: boolean;
  /** Set once an audit in the middle of the climb has priced it. */
  priced?: true;
  /** With a dataset, while it is in doubt: the items on whose word it was kept. */
  witnesses?: Item[];
  /** The earlier changes without which it does not apply; null until a `relate` step has told. */
  needs: readonly number[] | null;
  /** What the audit found of it, as a phrase. */
  finding: string | null;
  /** Why it has left the line, other than by a review. */
  out: 'pruned' | 'superseded' | 'suspect' | 'broken' | 'unchosen' | null;
  /** Set when it is in the line only for as long as a person approves it. */
  chosen?: true;
  /** Set when its effect is unknown. */
  unpriced?: true;
};

/** The changes that the audit is switching, those that it means to drop, and how often the patch lost without them.
 * One in the middle of a climb ends when `auditUnits` reaches `until`. */
export type Audit = { round: Changes; doomed: Changes; losses: number; until: number | null };

export type Purpose = 'survey' | 'target' | 'propose' | 'trial' | 'relate' | 'design' | 'hold' | 'confirm';

/** A step in flight. `size` counts its runs, or their items. */
export type Pending = { id: number; purpose: Purpose; candidate?: number; size: number; runs: number };

/** What some steps cost in all, and how many units (proposals; runs or items) they did. */
export type Tally = { units: number; ms: number; usd: number };

/** Why candidates were dropped, for the diagnosis. */
export type Cause = 'worse' | 'unclear' | 'check' | 'limit' | 'crash' | 'unusable' | 'conflict' | 'stopped';

/** Plain JSON. It grows with the number of changes in the patch, and with nothing else. */
export type SearchState = {
  version: 1;
  phase: Phase;
  done: boolean;
  stopReason: StopReason | null;
  /** True when candidates in flight are dropped, not judged. */
  halted: boolean;
  skipAudit: boolean;
  refusal: Failure | null;
  notes: Note[];

  lastId: number;
  /** How many random streams have been drawn from the study's seed. */
  draws: number;
  pending: Pending[];

  evaluations: number;
  /** Evaluations that cancelled steps may have used; the cap allows for them. */
  forfeited: number;
  /** Evaluations for each run or item, and for each run besides (a command evaluator beside a dataset). */
  rate: { unit: number; run: number } | null;
  costs: {
    proposing: Tally;
    measuring: Tally;
    quickestProposalMs: number | null;
    preflightUnits: number;
    climbUnits: number;
    auditUnits: number;
  };

  baseline: number | null;
  /** For each limited metric, the baseline's full runs. */
  baselineMetrics: Record<string, number[]>;
  runs?: RunsRecord;
  items?: ItemsRecord;

  proposed: number;
  trials: Trial[];
  sinceKeep: number;
  /** Proposals running that gave nothing to measure. */
  barren: number;
  dropped: Partial<Record<Cause, number>>;
  /** Candidates that did not merge with what was kept while they were in flight. */
  conflicts?: number;

  kept: Kept[];
  rejected: number[];
  people?: PeopleRecord;
  /** The changes of the best tree. `epoch` counts how often they have changed. */
  line: Changes;
  epoch: number;
  /** False from when a review alters the line until that tree has passed the checks and limits. */
  sound: boolean;
  /** The best's full measurement against `stop.target`. */
  verified: { epoch: number; score: number | null } | null;

  audit: Audit | null;
  /** Set when the confirmation starts over: after a crash, or on finding noise where none was known. */
  retried: { crash: boolean; noise: boolean };
  /** True when the patch failed its confirmation, so that nothing is exported. */
  withheld: boolean;
  final: Final | null;
  splits: SplitScores[];
  testLooks: number;
};

/** One fold at work: its inputs, and what it has decided so far. */
export type Search = {
  config: SearchConfig;
  state: SearchState;
  spent: Spent;
  out: Pick<Fold<SearchState>, 'steps' | 'cancel' | 'judgements' | 'pricings'>;
};

export function initialState(): SearchState {
  return {
    version: 1,
    phase: 'preflight',
    done: false,
    stopReason: null,
    halted: false,
    skipAudit: false,
    refusal: null,
    notes: [],
    lastId: 0,
    draws: 0,
    pending: [],
    evaluations: 0,
    forfeited: 0,
    rate: null,
    costs: {
      proposing: { units: 0, ms: 0, usd: 0 },
      measuring: { units: 0, ms: 0, usd: 0 },
      quickestProposalMs: null,
      preflightUnits: 0,
      climbUnits: 0,
      auditUnits: 0,
    },
    baseline: null,
    baselineMetrics: {},
    proposed: 0,
    trials: [],
    sinceKeep: 0,
    barren: 0,
    dropped: {},
    kept: [],
    rejected: [],
    line: [],
    epoch: 0,
    sound: false,
    verified: null,
    audit: null,
    retried: { crash: false, noise: false },
    withheld: false,
    final: null,
    splits: [],
    testLooks: 0,
  };
}

/** Sets the note of one kind, or with null removes it. */
export function note({ state }: Search, kind: string, message: string | null): void {
  state.notes = state.notes.filter((other) => other.kind !== kind);
  if (message !== null) state.notes.push({ kind, message });
}

/** Turns a score so that higher is better, or turns it back. */
export function upward({ config }: Search, score: number): number {
  return config.goal === 'maximize' ? score : 0 - score;
}

export function sameTree(a: Changes, b: Changes): boolean {
  return a.length === b.length && a.every((change, index) => change === b[index]);
}

export function treeOf(trial: Trial): Changes {
  return [...trial.on, trial.candidate];
}

/** Puts the trial on a tree, with nothing yet known of it there. */
export function place(search: Search, trial: Trial, on: Changes): void {
  Object.assign(trial, { on, epoch: search.state.epoch, checked: false, limited: { metrics: {}, runs: 0 } });
  delete trial.flagged;
  delete trial.runs;
  delete trial.items;
}

import type { Gains } from '../flags/carry';
import type { Goal, LimitSpec, Metrics } from '../study/objective';
import type { StopReason, StopSpec } from '../study/stop';

/** A tree as the search names it: the candidates whose changes it holds, in order. Empty is the baseline. */
export type Changes = number[];

export type Phase = 'preflight' | 'climb' | 'audit' | 'confirm';
export type Split = 'fit' | 'validation' | 'test';
export type Verdict = 'keep' | 'discard' | 'crash';

/** All that the search knows of a study. `stop` and `parallel` may differ from one fold to the next. */
export type SearchConfig = {
  seed: number;
  goal: Goal;
  limits: LimitSpec[];
  stop: StopSpec;
  /** Proposals in flight at once, as the user set it; absent, the search picks. */
  parallel?: number;
  proposer: {
    /** Whether a crash goes back to it once for repair. */
    repairs: boolean;
    /** Whether a change that conflicts with the best goes back to it, to be made on the best. */
    reworks?: boolean;
    /** Whether it tunes values: then every candidate is checked, and changes overwrite each other. */
    tunes: boolean;
  };
  hasChecks: boolean;
  /** Whether a candidate is looked over for flags before it is kept. */
  vets?: boolean;
  /** Where the climb waits for a person; it may differ from one fold to the next. */
  review?: 'end' | 'keep' | 'candidate';
  /** Whether measurements on one machine run one at a time. */
  exclusive: boolean;
  /** Set when only prompts are run, which get no `BELAY_SEED`. */
  seedless?: boolean;
  /** Item counts. A dataset too small to split has only fit items, and runs each at least `repeats` times. */
  dataset?: Record<Split, number> & { repeats?: number };
};

/** Items by their position within one split. */
export type Items = { split: Split; positions: number[] };

/** One run of every evaluator on one tree. Runs with the same seed form a pair. */
export type Run = {
  tree: Changes;
  seed: number;
  items?: Items;
  /** Whether an answer stored earlier for the same tree and item may stand in, at no cost. */
  reuse?: boolean;
};

/** What the search knows of a candidate that it would keep. `shown` are the fit items in its brief. */
export type Vetting = { tree: Changes; shown: number[]; equalScore: boolean; gains?: Gains };

export type Step =
  | {
      kind: 'propose';
      candidate: number;
      parent: Changes;
      /** Set when the candidate is to be written again under the same number: it crashed, or met this `conflict`. */
      repair?: boolean;
      conflict?: string;
      /** Set when other proposals are being written at the same time, so that each takes another idea. */
      sibling?: { index: number; of: number };
      /** Positions of fit items that the parent is known to fail; the brief shows some of them. */
      failures?: number[];
    }
  | {
      kind: 'measure';
      phase: Phase;
      /** The candidate that this step judges, if any. */
      candidate?: number;
      /** Carried out in order, on one worker. */
      runs: Run[];
      /** Trees to put through the study's checks, before the runs. */
      check?: Changes[];
      /** Set when the candidate is to be looked over for flags, once it has passed the checks. */
      vet?: Vetting;
    }
  | { kind: 'relate'; tree: Changes };

/** Why a tree has no score. `reason` is a phrase such as "the check `npm test` exited with 1". */
export type Failure = { kind: 'crash' | 'check' | 'conflict'; reason: string };

export type Measured = {
  /** The objective in the metric's own units; over items, their mean. */
  score: number;
  metrics: Metrics;
  /** The objective for each item, in the order asked. */
  items?: number[];
  /** Command runs or items that were really carried out. */
  evaluations: number;
  ms: number;
  usd: number;
};

export type Proposed =
  | {
      outcome: 'change';
      /** Lines added minus lines removed; negative for a simplification. */
      growth: number;
      /** Positions of the fit items that the brief showed. */
      shown?: number[];
    }
  /** Never measured: an empty diff, a repeat, an edit out of bounds, or a proposer that failed. */
  | { outcome: 'unusable'; verdict: 'discard' | 'crash'; reason: string }
  /** The proposer has nothing left to try; the candidate's number stays unused, unless a later one is used. */
  | { outcome: 'exhausted' };

export type StepResult =
  | { kind: 'propose'; proposed: Proposed; ms: number; usd: number }
  | {
      kind: 'measure';
      /** One for each run. Once a tree has failed, its later runs repeat the failure at no cost. */
      runs: (Measured | { failure: Failure; evaluations: number })[];
      /** One for each tree in `check`; null when it passed. */
      checks: (Failure | null)[];
      flagged?: boolean;
    }
  /** For each change in the tree, the earlier changes without which it does not apply. */
  | {
      kind: 'relate';
      needs: Record<number, number[]>;
      /** Why each change that does not merge onto the others does not, as a phrase. */
      clashes?: Record<number, string>;
    };

/** A person's decision on one candidate; null undoes it. `version` is approved in place of the whole change. */
export type Ruling = { candidate: number; decision: 'approve' | 'reject' | null; version?: number };

export type SearchEvent =
  | { kind: 'start' }
  | { kind: 'result'; id: number; step: Step; result: StepResult }
  /** Ends the climb from outside: a person, the clock, or a dollar cap that refused a call. */
  | { kind: 'stop'; reason: 'user' | 'time' | 'usd'; skipAudit?: boolean }
  /** The whole set of kept candidates that a person now rejects. Valid at any time, also after the end. */
  | { kind: 'review'; rejected: number[]; ruling?: Ruling }
  /** Opens the test split for the patch that has been previewed. */
  | { kind: 'finalise' };

/** Totals so far, the event's own step included. `ms` is running time. */
export type Spent = { ms: number; usd: number };

export type Interval = [low: number, high: number];

export type Judgement = {
  candidate: number;
  verdict: Verdict;
  /** A sentence with its numbers. */
  reason: string;
  score: number | null;
  /** True when the score rests on a sample of the items, or on fewer runs than the noise calls for. */
  provisional: boolean;
  /** Set when a check or a limit turned it down. */
  blocked?: boolean;
  /** The tree on which it was judged, which differs from the proposal's parent once it has been carried. */
  parent: Changes;
};

/** What the audit or a review found of one kept change. Effects are positive when better. */
export type Pricing = {
  candidate: number;
  effect: number | null;
  interval: Interval | null;
  /** A sentence on why it is in the patch or out of it. */
  reason: string;
};

export type Final = {
  baseline: number;
  score: number;
  gain: number;
  interval: Interval;
  confirmed: boolean;
  /** A sentence on what was measured, such as "8 fresh pairs of runs" or "on these cases, no holdout". */
  basis: string;
};

/** A reviewed patch on the items that chose its changes, so no confirmation. */
export type Preview = Omit<Final, 'confirmed'>;

/** `items` is how many were measured: the whole split, unless it is very large or money is short. */
export type SplitScores = { split: Split; items: number; baseline: number; score: number };

export type Note = { kind: string; message: string };

/** What a person sees of the search as it stands. */
export type Progress = {
  phase: Phase;
  /** True once the patch is measured, or the study refused; a later review sets it back. */
  done: boolean;
  stopReason: StopReason | null;
  /** What the stall rule counts: verdicts since the last keep, in the order in which they fell. */
  sinceKeep?: number;
  /** Why preflight turned the study down. */
  refusal: Failure | null;
  baseline: number | null;
  /** The standard deviation of one run; 0 for a deterministic metric. */
  noise: number | null;
  /** The changes that would be exported now. */
  patch: Changes;
  final: Final | null;
  /** In place of `final`, for a reviewed patch that the test split has not seen. */
  preview?: Preview;
  /** The candidates on which the climb needs a person's decision. */
  waiting?: number[];
  /** With a dataset, once `final` is measured: the baseline and that patch on each split that has items. */
  splits?: SplitScores[];
  /** With a dataset, how many patches have been measured on the test split. */
  testLooks?: number;
  /** Evaluations as `stop.evaluations` counts them. */
  evaluations: number;
  /** Under a dollar cap, what is held back for the confirmation. */
  heldUsd?: number;
  /** Preflight's plan, warnings, and the diagnosis of the end. */
  notes: Note[];
};

/** The outcome of folding one event into the search. */
export type Fold<State> = {
  state: State;
  /** Steps to carry out. Ids count up from 1 within a study. */
  steps: { id: number; step: Step }[];
  /** Ids of steps whose results are no longer wanted; they are never folded. */
  cancel: number[];
  judgements: Judgement[];
  pricings: Pricing[];
  progress: Progress;
};

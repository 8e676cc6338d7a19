import type { Verdict } from '../search/types';
import type { Goal, LimitSpec, Metrics } from './objective';

/** An earlier candidate, as a proposer hears of it. */
export type Attempt = {
  number: number;
  hypothesis: string;
  /** Null while it is being measured. */
  verdict: Verdict | null;
  reason: string | null;
  score: number | null;
  /** Whether the parent holds its change. */
  inParent: boolean;
  /** Set while it is flagged, and so out of the files until a person approves it: why. */
  withheld?: string;
};

/** All that a proposer is told for one candidate. Its size does not grow with the study. */
export type Brief = {
  candidate: number;
  /** The most that the study will try, if it has such a rule. */
  candidates?: number;
  program: string;
  programVersion?: number;
  /** What a person has asked this proposal to try. */
  idea?: string;
  /** What has and has not worked for the target in other studies, the weightiest first. */
  notes?: { worked: boolean; text: string }[];
  objective: { weights: Metrics; goal: Goal; limits: LimitSpec[] };
  edit: string[];
  evaluators: string[];
  checks: string[];
  baseline: number | null;
  noise: number | null;
  parent: { score: number | null; metrics: Metrics };
  /** The latest attempts and keeps, oldest first. */
  history: Attempt[];
  /** How many earlier attempts `history` leaves out. */
  omitted: number;
  /** What reviewers turned down, in whole or in part, the latest first. */
  rejections?: { number: number; hypothesis: string; whole: boolean; comment: string }[];
  /** Set when other proposals are being written from the same history: which of them this is, from 0. */
  sibling?: { index: number; of: number };
  /** The latest crash or failed check, with the end of its log. */
  lastFailure: { number: number; reason: string; log: string } | null;
  /** Set when this candidate crashed and gets one chance to be mended, or is to be made again after a `conflict`. */
  repair: { hypothesis: string; diff: string; reason: string; log: string; conflict?: boolean } | null;
  /** Fit items that the parent gets wrong in one way. `transcript` is the end of one. */
  failures: {
    id: string;
    input: unknown;
    expected: unknown;
    output: unknown;
    feedback: string;
    transcript?: string;
  }[];
  /** The ways in which it gets fit items wrong; `failures` come from the one that is `shown`. */
  groups?: { title: string; items: number; shown: boolean }[];
  /** A pipeline's scored stages, the weakest first, with their files. */
  stages?: { name: string; score: number; edit: string[] }[];
  references?: { name: string; text: string }[];
};

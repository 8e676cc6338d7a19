import * as z from 'zod';
import { Goal } from '../study/objective';
import { ModelProposer } from '../study/proposer';
import { StopReason, StopSpec } from '../study/stop';
import { StudySpec } from '../study/study';
import { CandidateRow, Interval } from './candidate';
import { SplitReport } from './items';

export const StudyStatus = z.enum(['running', 'paused', 'finished', 'failed']);
export const Phase = z.enum(['preflight', 'climb', 'audit', 'confirm']);
const Note = z.object({ kind: z.string(), message: z.string() });

/** Why a study is paused or failed. `ready` waits after preflight, `review` for a decision; `refused` is preflight's no. */
export const Halt = z.object({
  kind: z.enum(['user', 'ready', 'review', 'fault', 'refused']),
  message: z.string(),
  log: z.string().optional(),
  resumes: z
    .enum(['retry', 'worker'])
    .optional()
    .describe('It goes on by itself: once a retry succeeds, or once a worker can serve it'),
});
export type Halt = z.infer<typeof Halt>;

export const StudySummary = z.object({
  id: z.string(),
  name: z.string(),
  createdAt: z.string(),
  status: StudyStatus,
  archived: z.boolean(),
  imported: z.boolean().describe("Another tool's log: unverified history, with no patch and no review"),
  phase: Phase,
  awaited: z.array(z.number()).describe('The candidates that wait for an external proposal'),
  waiting: z.array(z.number()).describe("The candidates on which the climb waits for a person's decision"),
  halt: Halt.nullable(),
  stopReason: StopReason.nullable(),
  metric: z.string(),
  goal: Goal,
  baseline: z.object({ score: z.number().nullable() }),
  final: z
    .object({
      score: z.number(),
      gain: z.number(),
      interval: Interval,
      confirmed: z.boolean(),
      basis: z.string(),
    })
    .nullable()
    .describe('The patch as it would be exported, from fresh measurements; null until measured'),
  preview: z
    .object({
      baseline: z.number(),
      score: z.number(),
      gain: z.number(),
      interval: Interval,
      basis: z.string(),
    })
    .nullable()
    .describe('In place of `final`: a reviewed patch on validation, until a person finalises it'),
  spent: z.object({
    evaluations: z.number(),
    proposals: z.number(),
    usd: z.number(),
    tokens: z.number(),
    unpriced: z.number().describe('Model calls of unknown price, which usd leaves out'),
    seconds: z.number(),
  }),
  notes: z.array(Note),
});
export type StudySummary = z.infer<typeof StudySummary>;

export const StudyListing = StudySummary.extend({
  curve: z.array(z.number()).describe('The scores of the baseline and the keeps, thinned'),
  toReview: z.number(),
});
export type StudyListing = z.infer<typeof StudyListing>;

const splits = SplitReport.optional().describe('With a dataset: the baseline and the patch on each split');

export const StudyResult = StudySummary.extend({
  splits,
  candidates: z.array(CandidateRow.extend({ inPatch: z.boolean() })),
});
export type StudyResult = z.infer<typeof StudyResult>;

const RunningStep = z.object({
  number: z.number(),
  label: z.string(),
  startedAt: z.string().nullable().describe('Null while it waits for a worker'),
  log: z.string(),
});

/** A study for a screen that follows it. */
export const StudyUpdate = StudySummary.extend({
  splits,
  revision: z.number().describe('Pass as `since` to get only the candidates that change after this'),
  commit: z.string().nullable(),
  noise: z.number().nullable(),
  stop: StopSpec.describe('The rules in force'),
  sinceKeep: z.number().describe('What `stop.stall` counts'),
  patch: z.array(z.number()).describe('The candidates in the patch'),
  tree: z.array(z.number()).describe("The patch's changes; a reviewer's version has a negative number"),
  steps: z.array(RunningStep),
  workers: z.number().describe('How many are connected'),
  candidates: z.array(CandidateRow).describe('Those changed since `since`, the baseline included'),
});
export type StudyUpdate = z.infer<typeof StudyUpdate>;

/** What the event stream sends. An `update` holds the candidates that changed after the revision `since`. */
export type ServerEvent =
  | { kind: 'study' | 'log' | 'all'; id: string }
  | { kind: 'update'; id: string; since: number; update: StudyUpdate };

/** What may change while a study runs. */
export const Steering = StudySpec.pick({
  name: true,
  program: true,
  stop: true,
  review: true,
}).extend({
  proposer: ModelProposer.optional().describe('Another model, for a study that a model proposes for'),
  parallel: StudySpec.shape.parallel.nullable().describe('Proposals in flight at once; null lets Belay pick'),
});
export type Steering = z.infer<typeof Steering>;

export const ExportFormat = z.enum(['patch', 'series', 'files', 'report', 'tsv', 'yaml']);
export type ExportFormat = z.infer<typeof ExportFormat>;

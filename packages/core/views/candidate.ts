import * as z from 'zod';

export const Interval = z.tuple([z.number(), z.number()]);
export const Metrics = z.record(z.string(), z.number());
export const Decision = z.enum(['approve', 'reject']);
export const Flag = z.object({ kind: z.string(), message: z.string() });

/** The reviewer's version of a change, approved in place of the whole. */
export const Selection = z.object({
  version: z.number().describe('Its number in a tree'),
  hunks: z.array(z.number()).nullable().describe('The hunks that it holds; null for an edit by hand'),
});
export type Selection = z.infer<typeof Selection>;

export const CandidateRow = z.object({
  number: z.number(),
  hypothesis: z.string(),
  verdict: z.enum(['keep', 'discard', 'crash']).nullable().describe('Null while pending'),
  reason: z.string().nullable(),
  score: z.number().nullable().describe('Null for a crash, or when unmeasured'),
  provisional: z.boolean().describe('Whether the score rests on a small sample'),
  blocked: z.boolean().describe('Whether a check or a limit turned it down'),
  flags: z.array(Flag).describe('A flagged keep is out of the patch until a person approves it'),
  added: z.number(),
  removed: z.number(),
  pricing: z
    .object({ effect: z.number().nullable(), interval: Interval.nullable(), reason: z.string() })
    .nullable()
    .describe("The change's audited effect, positive when better, and why it is in the patch or not"),
  decision: Decision.nullable(),
  selection: Selection.nullable(),
  programVersion: z.number().nullable().describe('The version of the program in its brief'),
  createdAt: z.string(),
});
export type CandidateRow = z.infer<typeof CandidateRow>;

export const CandidateDetail = CandidateRow.extend({
  inPatch: z.boolean(),
  diff: z.string(),
  selectionDiff: z.string().nullable(),
  metrics: Metrics,
  parent: z.object({ number: z.number(), score: z.number().nullable(), metrics: Metrics }).nullable(),
  brief: z.string(),
  reply: z.string(),
  measurements: z.array(
    z.object({
      id: z.number(),
      source: z.string(),
      isCheck: z.boolean(),
      phase: z.string(),
      split: z.string().nullable(),
      seed: z.number().nullable(),
      metrics: Metrics,
      failure: z.string().nullable(),
      log: z.string(),
      ms: z.number(),
    }),
  ),
  reviews: z.array(
    z.object({
      decision: Decision.nullable(),
      selection: Selection.nullable(),
      comment: z.string(),
      by: z.string(),
      createdAt: z.string(),
    }),
  ),
});
export type CandidateDetail = z.infer<typeof CandidateDetail>;

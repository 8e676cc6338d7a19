import * as z from 'zod';
import { text } from '../study/fields';
import { ModelSpec } from '../study/model';
import { StudySpec } from '../study/study';
import { SourceSpec } from '../study/target';
import { Metrics } from './candidate';

const MOST_ANSWERS = 50;

/** Drafting keeps no state: each request carries every answer so far. */
export const DraftRequest = z.strictObject({
  repo: SourceSpec.shape.repo.unwrap(),
  ref: SourceSpec.shape.ref,
  credentials: SourceSpec.shape.credentials,
  goal: text(4000).trim().describe('In plain words'),
  answers: z
    .record(text(1000), text(20_000).trim())
    .refine((answers) => Object.keys(answers).length <= MOST_ANSWERS, `must be at most ${MOST_ANSWERS}`)
    .optional()
    .describe('By the id of their question'),
  model: ModelSpec.optional().describe('Asks what is unclear, and writes a benchmark where there is none'),
  failure: text(20_000).optional().describe('For the model: what went wrong with its last draft'),
});
export type DraftRequest = z.infer<typeof DraftRequest>;

export const Question = z.object({
  id: z.string(),
  text: z.string(),
  options: z.array(z.string()),
  answer: z.string().nullable().describe('Given or assumed; null while the draft waits for it'),
});
export type Question = z.infer<typeof Question>;

export const Draft = z.object({
  found: z.array(z.string()).describe('What Belay recognised, and what a person should know'),
  questions: z.array(Question),
  study: StudySpec.nullable().describe('Null while a question has no answer'),
});
export type Draft = z.infer<typeof Draft>;

export const Rehearsal = z.object({
  score: z.number().nullable(),
  metrics: Metrics,
  failure: z.string().nullable(),
  log: z.string(),
});
export type Rehearsal = z.infer<typeof Rehearsal>;

export const Spoiled = z.object({
  file: z.string(),
  heading: z.string().optional().describe('The section that was dropped; else the file was emptied'),
  noticed: z.boolean(),
  reason: z.string(),
});
export type Spoiled = z.infer<typeof Spoiled>;

export const SpoilRequest = z.strictObject({
  study: StudySpec,
  parts: z.int().min(1).max(500).optional().describe('The most parts to spoil, the largest first'),
});
export type SpoilRequest = z.infer<typeof SpoilRequest>;

export const SpoilReport = z.object({ parts: z.array(Spoiled), untried: z.int() });
export type SpoilReport = z.infer<typeof SpoilReport>;

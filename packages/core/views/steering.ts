import * as z from 'zod';
import { Name, PathName, text } from '../study/fields';
import { StopSpec } from '../study/stop';
import { StudySpec } from '../study/study';
import { SourceSpec } from '../study/target';
import { CandidateRow } from './candidate';

export const CandidateNumber = z.int().min(0).max(2_147_483_647);

export const ProgramVersion = z.object({
  version: z.number(),
  text: z.string(),
  by: z.string().nullable().describe('Null for the version with which the study began'),
  createdAt: z.string(),
});
export type ProgramVersion = z.infer<typeof ProgramVersion>;

export const IdeaInput = z.strictObject({ text: text(4000).trim().min(1) });
export const IdeaView = IdeaInput.extend({
  id: z.number(),
  by: z.string(),
  candidate: z.number().nullable().describe('The candidate whose brief got it; null while it waits'),
});
export type IdeaView = z.infer<typeof IdeaView>;

export const Extension = StopSpec.omit({ target: true }).refine((more) => Object.values(more).some(Boolean), {
  error: 'give at least one of candidates, stall, time, usd and evaluations',
});
export type Extension = z.infer<typeof Extension>;

export const ForkInput = StudySpec.pick({
  ...{ name: true, program: true, dataset: true, proposer: true, evaluators: true },
  ...{ checks: true, objective: true, limits: true, stop: true },
})
  .partial()
  .extend({
    candidate: CandidateNumber.optional().describe('By default, the patch as it stands'),
    ref: SourceSpec.shape.ref.describe("A newer commit; by default the study's own"),
    freshTest: z.boolean().optional().describe('Deals the splits afresh'),
  });
export type ForkInput = z.infer<typeof ForkInput>;

/** One study's stretch of a joined curve. */
export const Leg = z.object({
  id: z.string(),
  name: z.string(),
  metric: z.string(),
  differs: z.array(z.string()).describe('What it changed from the study before'),
  candidates: z
    .array(CandidateRow.pick({ number: true, score: true }).extend({ onLine: z.boolean() }))
    .describe('From the baseline up to the fork; those on the line lead to it'),
});
export type Leg = z.infer<typeof Leg>;

export const NoteInput = z.strictObject({ worked: z.boolean(), text: text(500).trim().min(1) });
export type NoteInput = z.infer<typeof NoteInput>;
export const NoteView = NoteInput.extend({
  id: z.number(),
  by: z.string().nullable().describe('Null while it is as Belay wrote it'),
  studyId: z.string().nullable(),
});
export type NoteView = z.infer<typeof NoteView>;

export const WebhookInput = z.strictObject({
  name: PathName,
  url: z
    .url({ protocol: /^https?$/ })
    .max(2000)
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), { error: 'must hold no user or password' }),
});
export type WebhookInput = z.infer<typeof WebhookInput>;
export const WebhookView = z.object({
  name: Name,
  host: z.string(),
  waiting: z.number().describe('Messages not yet delivered'),
  failure: z.string().nullable().describe('Why the latest message that was tried did not arrive'),
});
export type WebhookView = z.infer<typeof WebhookView>;

// What an external proposer asks for and hands back.
import * as z from 'zod';
import { RepoPath, text } from '../study/fields';
import { Change } from '../tree/change';
import { CandidateRow } from './candidate';
import { StudySummary } from './study';

const MOST_CHARACTERS = 4_000_000;
const MOST_FILES = 2000;

export const OpenStudy = StudySummary.pick({ id: true, name: true, status: true, awaited: true });
export type OpenStudy = z.infer<typeof OpenStudy>;

export const OfferView = z.object({
  candidate: z.int(),
  brief: z.string().describe('In Markdown'),
  data: z.record(z.string(), z.unknown()).describe('The same brief as a command proposer gets it in JSON'),
  commit: z.string().nullable().describe('The commit that the study started from'),
  prefix: z.string().describe("The target's folder in its repository; empty for the root"),
  parent: z.array(z.int()).describe('The candidates whose changes the files already hold'),
});
export type OfferView = z.infer<typeof OfferView>;

export const NextBrief = z.discriminatedUnion('state', [
  OfferView.extend({ state: z.literal('open') }),
  z.object({ state: z.enum(['busy', 'paused', 'ended']), message: z.string() }),
]);
export type NextBrief = z.infer<typeof NextBrief>;

export const Edits = z.object({
  diff: z.string().max(MOST_CHARACTERS).optional().describe('A unified diff against the parent'),
  files: z
    .record(RepoPath, z.string().max(MOST_CHARACTERS).nullable())
    .refine((files) => Object.keys(files).length <= MOST_FILES, `may name at most ${MOST_FILES} files`)
    .optional()
    .describe('In place of diff: the whole new text of each changed file, by path; null deletes one'),
});
export type Edits = z.infer<typeof Edits>;

export const Submission = z.strictObject({
  hypothesis: text(1000).trim().min(1).describe('What the change does, and why it should score better'),
  ...Edits.shape,
});
export type Submission = z.infer<typeof Submission>;

export const Outcome = CandidateRow.pick({ verdict: true, reason: true, score: true }).extend({
  log: z.string().nullable().describe('The end of the log of a crash or a failed check, as in a brief'),
  status: StudySummary.shape.status.describe("The study's; no verdict comes while it is paused"),
});
export type Outcome = z.infer<typeof Outcome>;

const Count = z.coerce.number<string | number>().int().min(1).max(1_000_000_000);

export const ListQuery = z.object({ folder: text(1000).optional().describe('By default, all files') });
export const ReadQuery = z.object({
  path: RepoPath,
  from: Count.optional().describe('The first line, from 1'),
  lines: Count.optional().describe('How many lines; by default all'),
});
export const SearchQuery = z.object({ text: text(500).min(1).describe('Plain text; case is ignored') });

const Parent = z.object({ studyId: z.string(), parent: z.array(z.int()) });

/** The questions about a waiting candidate's parent, which only a worker can open. */
export const PARENT_ERRANDS = {
  listParent: {
    input: Parent.extend(ListQuery.shape),
    output: z.object({
      files: z.array(z.object({ path: z.string(), size: z.int(), editable: z.boolean() })),
      omitted: z.int(),
    }),
  },
  readParent: { input: Parent.extend(ReadQuery.shape), output: z.object({ text: z.string() }) },
  searchParent: {
    input: Parent.extend(SearchQuery.shape),
    output: z.object({
      matches: z.array(z.object({ path: z.string(), line: z.int(), text: z.string() })),
      more: z.boolean(),
    }),
  },
  /** `edits` is JSON text, in which a NUL outlives the database. */
  editParent: { input: Parent.extend({ edits: z.string() }), output: z.object({ change: Change }) },
};

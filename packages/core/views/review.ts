import * as z from 'zod';
import { RepoPath, text } from '../study/fields';
import { SourceSpec } from '../study/target';
import { type CandidateRow, Decision, Flag } from './candidate';

export const MOST_EDITED_BYTES = 1_000_000;

const Hunks = z.array(z.int().min(1)).min(1).max(10_000);
const Files = z.record(RepoPath, text(MOST_EDITED_BYTES));

export const ReviewInput = z
  .strictObject({
    decision: Decision.nullable().describe('Null undoes the decision'),
    comment: text(10_000).optional(),
    hunks: Hunks.optional().describe('Approve only these hunks, or reject these of the ones in the patch'),
    files: Files.optional().describe("Approve the change with these texts for some of the change's files"),
  })
  .refine(({ decision, hunks }) => decision || !hunks, { error: 'an undo takes no hunks' })
  .refine(({ decision, hunks, files }) => !files || (decision === 'approve' && !hunks), {
    error: 'files go with an approval, and without hunks',
  });
export type ReviewInput = z.infer<typeof ReviewInput>;

export const ChangeHunks = z.object({
  hunks: z.array(z.object({ number: z.number(), diff: z.string() })),
  flags: z.array(Flag).describe('What the diff alone raises; a kept candidate has its own, final flags'),
});
export type ChangeHunks = z.infer<typeof ChangeHunks>;

export const ChangeFiles = z.array(z.object({ path: z.string(), text: z.string() }));

export const Headings = z.array(z.object({ title: z.string(), level: z.number() }));

const Subject = z.object({ studyId: z.string(), number: z.int() });

/** The questions about a change that a review asks a worker. `from` is the version of it that stands. */
export const REVIEW_ERRANDS = {
  hunks: { input: Subject, output: ChangeHunks },
  /** The files of a change that can be edited as text. */
  texts: { input: Subject.extend({ from: z.int() }), output: ChangeFiles },
  /** A version of a change that has passed the guards; with neither hunks nor files, the whole change. */
  revise: {
    input: Subject.extend({ from: z.int(), hunks: Hunks.optional(), files: Files.optional() }),
    output: z.object({ change: z.unknown(), diff: z.string(), added: z.number(), removed: z.number() }),
  },
  /** The headings of a target's Markdown file, for choosing protected sections. */
  headings: { input: z.strictObject({ source: SourceSpec, path: RepoPath }), output: Headings },
};

type Standing = Pick<CandidateRow, 'verdict' | 'flags' | 'decision'>;

/** A flagged keep on which nobody has decided. */
export function isWithheld({ verdict, flags, decision }: Standing): boolean {
  return verdict === 'keep' && flags.length > 0 && decision === null;
}

/** Whether a candidate's score counts as a best so far. */
export function countsAsBest(row: Standing): boolean {
  return row.verdict === 'keep' && row.decision !== 'reject' && !isWithheld(row);
}

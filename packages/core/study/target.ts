import * as z from 'zod';
import { EnvName, listOf, RepoPath, ShellCommand, text } from './fields';
import { Size } from './units';

const GitArgument = text(2000)
  .trim()
  .min(1)
  .refine((value) => !value.startsWith('-'), { error: 'must not start with a dash' });

/** Over HTTP a token may stand as the user's name, or in a query. */
const HOLDS_CREDENTIALS = /^https?:\/\/([^/]*@|.*\?)|^[a-z][a-z\d+.-]*:\/\/[^/@:]*:(?!\d+\/).*@/is;

export const SourceSpec = z.strictObject({
  repo: GitArgument.refine((repo) => !HOLDS_CREDENTIALS.test(repo), {
    error: 'must hold no password, token or query. Store those as a secret, and name it in `credentials`',
  })
    .optional()
    .describe('A path or a git URL'),
  credentials: EnvName.optional().describe(
    'For a private https URL: a stored secret, TOKEN or USER:PASSWORD',
  ),
  ref: GitArgument.optional(),
  files: z
    .record(RepoPath, text(1_000_000))
    .optional()
    .describe('In place of repo: the files of a small target, such as a pasted prompt'),
  include: listOf(RepoPath, 100).optional().describe('Ignored files that runs need'),
  add: z
    .record(RepoPath, text(1_000_000))
    .optional()
    .describe("The study's own files, such as a benchmark: never editable, and never in a patch"),
});
export type SourceSpec = z.infer<typeof SourceSpec>;

export const Protection = z.strictObject({ file: RepoPath, heading: text(1000).trim().min(1) });
export type Protection = z.infer<typeof Protection>;

export const TargetSpec = SourceSpec.extend({
  edit: listOf(RepoPath, 1000).describe('Globs; a leading ! excludes'),
  newFiles: z.boolean().optional().describe('Whether `edit` may match only files that do not exist yet'),
  protect: z.array(Protection).max(200).optional().describe('Markdown sections that no candidate may edit'),
  maxGrowth: Size.optional().describe('How much larger than in the baseline a file may become'),
  setup: ShellCommand.optional(),
  rerunSetup: z
    .boolean()
    .optional()
    .describe('Whether a candidate may edit a manifest, which runs setup again, with a network'),
}).refine((target) => (target.repo === undefined) !== (target.files === undefined), {
  error: 'give either repo (a path or a git URL) or files',
});
export type TargetSpec = z.infer<typeof TargetSpec>;

export function isGitUrl(repo: string): boolean {
  return /^[a-z][a-z\d+.-]*:\/\//i.test(repo) || /^[\w.-]+@[\w.-]+:/.test(repo);
}

import * as z from 'zod';
import { Change } from './change';

/** A target's files as a study found them. With the blob store, it is all that a worker needs. */
export const Base = z.object({
  /** Null for inline files and for a folder that git does not track. */
  commit: z.string().nullable(),
  /** Where the checkout lies in its repository: empty, or a path that ends in a slash. */
  prefix: z.string(),
  /** The key of the list of files in the blob store. */
  index: z.string(),
  files: z.int(),
  bytes: z.int(),
  /** Edited and untracked files of a local repository, whose edits the base does not hold. */
  uncommitted: z.array(z.string()),
  /** Files left out because they hold a dataset. */
  hidden: z.array(z.string()),
  /** Sentences on what else the checkout lacks, such as submodules. */
  notes: z.array(z.string()),
  /** Changes from another study that the files hold beyond the commit. */
  carried: z.object({ change: Change, about: z.string() }).optional(),
});
export type Base = z.infer<typeof Base>;

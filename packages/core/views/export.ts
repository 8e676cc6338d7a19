import * as z from 'zod';
import { SourceSpec } from '../study/target';
import { Change } from '../tree/change';

export const BranchName = z
  .string()
  .max(200)
  .regex(
    /^(?!HEAD$|refs\/|-|.*\.\.|.*\.lock(\/|$)|.*\.$)[\p{L}\p{N}_-][\p{L}\p{N}._-]*(\/[\p{L}\p{N}_-][\p{L}\p{N}._-]*)*$/u,
    'must be a branch name of letters, digits, dots, hyphens and slashes, such as belay/faster-parser',
  );

export const Pushed = z.object({ branch: z.string(), commit: z.string(), commits: z.number() });
export type Pushed = z.infer<typeof Pushed>;

export const AtRef = z.strictObject({ ref: SourceSpec.shape.ref.describe("By default the study's own ref") });

export const Drift = z.object({
  state: z.enum(['unmoved', 'applies', 'merges', 'included', 'conflicts']),
  commit: z.string().nullable().describe('Where the target stands now'),
  message: z.string(),
});
export type Drift = z.infer<typeof Drift>;

const OfStudy = z.object({ studyId: z.string() });
const File = z.object({ base64: z.string() });

export const EXPORT_ERRANDS = {
  series: { input: OfStudy, output: File },
  archive: { input: OfStudy, output: File },
  pushBranch: { input: OfStudy.extend({ branch: BranchName }), output: Pushed },
  drift: { input: OfStudy.extend(AtRef.shape), output: Drift },
  /** A tree of a study against its commit, in a form that another study can take. */
  carry: { input: OfStudy.extend({ changes: z.array(z.int()) }), output: z.object({ change: Change }) },
};

import { Refusal } from '#core/errors';
import { judgeSpoiled, type Part, partInWords, partsOf } from '#core/guide/spoil';
import { isExclusive } from '#core/study/search-config';
import type { TargetSpec } from '#core/study/target';
import { editableBy } from '#core/tree/editable';
import type { Rehearsal, Spoiled, SpoilReport, SpoilRequest } from '#core/views/guide';
import type { Say } from '#store/errands';
import type { Tools } from '../tools';
import { editableText } from '../workspace/text';
import type { Tree } from '../workspace/types';
import { runOnce } from './rehearse';
import { openTryout, type Tryout } from './tryout';

const DEFAULT_PARTS = 20;
const BASELINE_RUNS = 3;
/** Spoiled code may hang. It gets this long, plus four times what the baseline took. */
const HANG_MS = 10_000;
const ITEMS = 30;
const LARGEST_FILE = 1_000_000;

async function editableParts({ workspace, baseline }: Tryout, target: TargetSpec): Promise<Part[]> {
  const isEditable = editableBy(target.edit);
  const parts: Part[] = [];
  for (const { path, size } of await workspace.list(baseline)) {
    const bytes = isEditable(path) && size <= LARGEST_FILE && (await workspace.read(baseline, path));
    const text = bytes && editableText(bytes);
    if (text) parts.push(...partsOf(path, text, target));
  }
  return parts.sort((a, b) => b.size - a.size);
}

/** Takes the editable parts away one at a time, and says which losses the study would notice. */
export async function spoil(
  tools: Tools,
  { study, parts: most = DEFAULT_PARTS }: SpoilRequest,
  signal: AbortSignal,
  say: Say,
): Promise<SpoilReport> {
  const tryout = await openTryout(tools, study, { signal, size: ITEMS, exclusive: isExclusive(study) });
  const { workspace } = tryout;
  const all = await editableParts(tryout, study.target);
  if (all.length === 0)
    throw new Refusal('There is nothing to spoil: no editable file holds unprotected text.');

  const baseline: Rehearsal[] = [];
  let timeoutMs = 0;
  while (baseline.length < BASELINE_RUNS) {
    await say(`Measuring the baseline, ${baseline.length + 1} of ${BASELINE_RUNS}`);
    const started = performance.now();
    const run = await runOnce(tryout, study, {});
    if (run.failure) throw new Refusal(`The baseline must work before it is spoiled, but ${run.failure}.`);
    timeoutMs = Math.max(timeoutMs, Math.ceil(HANG_MS + 4 * (performance.now() - started)));
    baseline.push(run);
  }

  const chosen = all.slice(0, most);
  const parts: Spoiled[] = [];
  for (const { file, heading, rest } of chosen) {
    await say(`Spoiling ${partInWords({ file, heading })}, ${parts.length + 1} of ${chosen.length}`);
    const change = await workspace.write(tryout.baseline, new Map([[file, Buffer.from(rest)]]));
    const tree = (await workspace.tree([change])) as Tree;
    parts.push({
      file,
      heading,
      ...judgeSpoiled(study, await runOnce(tryout, study, { tree, timeoutMs }), baseline),
    });
  }
  return { parts, untried: all.length - chosen.length };
}

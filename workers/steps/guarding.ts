// What is turned down before it is measured, whether a proposer or a reviewer made it.
import { Refusal } from '#core/errors';
import { some } from '#core/format';
import { guard } from '#core/guards/guard';
import { protectionFault } from '#core/guards/protect';
import type { Prompts } from '#core/guards/variables';
import type { TargetSpec } from '#core/study/target';
import { pipelineOf } from '#core/tasks/stages';
import { outOfBounds } from '#core/tree/bounds';
import type { Change } from '#core/tree/change';
import { isManifest } from '#core/tree/manifest';
import { shortenDiff } from '#core/tree/shorten';
import { type ReadSide, textsOf } from '#core/tree/texts';
import type { StudyRow } from '#store/studies/rows';
import type { Tree, Workspace } from '../workspace/types';

/** The stored diff is for reading; the change itself is kept whole. */
const SHOWN_DIFF_LENGTH = 1_000_000;

/** A change's files as they are on one side of it, laid over the base. It is for reading, and never run. */
export function sideOf(change: Change, side: 'before' | 'after'): Tree {
  return { hash: '', change: change.map((file) => ({ ...file, after: file[side] })) };
}

export function sidesOf(workspace: Workspace, change: Change): ReadSide {
  const sides = { before: sideOf(change, 'before'), after: sideOf(change, 'after') };
  return (path, side) => workspace.read(sides[side], path);
}

export async function shownDiff(
  workspace: Workspace,
  change: Change,
): Promise<{ diff: string; added: number; removed: number }> {
  const { patch, ...lines } = await workspace.diff(sideOf(change, 'before'), sideOf(change, 'after'));
  return { ...lines, diff: shortenDiff(Buffer.from(patch).toString(), SHOWN_DIFF_LENGTH) };
}

export function promptsOf({ spec, items }: StudyRow): Prompts | undefined {
  const evaluator = spec.evaluators.find((each) => each.kind === 'dataset');
  if (!evaluator || !items) return undefined;
  const { stages } = pipelineOf(evaluator);
  return {
    paths: stages.flatMap(({ task }) => ('prompt' in task ? task.prompt : [])),
    columns: [...items.inputs, ...new Set(stages.flatMap(({ upstream }) => upstream))],
  };
}

/** Why a change may not be measured, as a phrase; null when it may. */
export async function objection(
  study: StudyRow,
  workspace: Workspace,
  change: Change,
): Promise<string | null> {
  const { target } = study.spec;
  if (change.length === 0) return 'it changes nothing';
  const outside = outOfBounds(change, target.edit);
  if (outside) return outside;
  const paths = change.map(({ path }) => path);
  const manifests = target.setup && !target.rerunSetup ? paths.filter(isManifest) : [];
  if (manifests.length > 0)
    return `it edits ${some(manifests)}, and \`target.rerunSetup\` does not allow setup to run again`;

  const baseline = (await workspace.tree([])) as Tree;
  const baseSizes = new Map<string, number>();
  for (const path of paths) baseSizes.set(path, (await workspace.read(baseline, path))?.length ?? 0);
  const files = await textsOf(change, sidesOf(workspace, change));
  return guard(files, { ...target, baseSizes, prompts: promptsOf(study) });
}

/** A misspelt heading would protect nothing. */
export async function checkProtections(
  { protect = [] }: TargetSpec,
  workspace: Workspace,
  baseline: Tree,
): Promise<void> {
  for (const protection of protect) {
    const bytes = await workspace.read(baseline, protection.file);
    const fault = protectionFault(protection, bytes && new TextDecoder().decode(bytes));
    if (fault) throw new Refusal(fault);
  }
}

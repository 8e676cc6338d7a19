// What a study takes over from others as it is prepared.
import { Refusal } from '#core/errors';
import type { Note } from '#core/search/types';
import type { Base } from '#core/tree/base';
import { storeEntrants } from '#store/promotions/comparison';
import { promotedBaseline } from '#store/steering/target';
import { carryOnto, uncarried } from '../workspace/carry';
import type { Workspace } from '../workspace/types';
import type { StepContext } from './context';
import { shownDiff } from './guarding';

/** The base with a fork's changes in it, or those of the target's promoted baseline. */
export async function withCarried(context: StepContext, base: Base, notes: Note[]): Promise<Base> {
  const { start, spec } = context.study;
  const carried = (start ?? (await promotedBaseline(context.store.db, spec.target)))?.carried;
  if (!carried?.change.length) return base;
  const { about } = carried;
  const merged = await carryOnto(base, carried, context);
  const note = (message: string): number => notes.push({ kind: 'carried', message });
  if ('conflict' in merged) {
    const clash = `The changes of ${about} conflict with the target in ${merged.conflict.path}`;
    if (start?.fork) throw new Refusal(`${clash}. Fork onto the earlier commit, or merge them by hand.`);
    note(`${clash}, so this study starts from the target as it stands.`);
    return base;
  }
  note(
    merged.carried
      ? `The baseline holds the changes of ${about}. The exported patch includes them; the gain is what this study adds to them.`
      : `The target already holds the changes of ${about}.`,
  );
  return merged;
}

/** Makes each entrant of a comparison a candidate: its own files, without what the baseline carries. */
export async function enter({ store, study }: StepContext, base: Base, workspace: Workspace): Promise<void> {
  if (!study.comparison) return;
  const records = [];
  for (const { change, about } of study.comparison.entrants) {
    const tree = await workspace.tree([uncarried(base), change]);
    if ('conflict' in tree)
      throw new Refusal(`The changes of ${about} conflict with the target in ${tree.conflict.path}.`);
    const shown = await shownDiff(workspace, tree.change);
    const hypothesis = `The changes of ${about}`;
    records.push({ hypothesis, change: tree.change, treeHash: tree.hash, ...shown });
  }
  await storeEntrants(store, study.id, records);
}

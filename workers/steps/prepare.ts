import { Refusal } from '#core/errors';
import { count, some, tail } from '#core/format';
import type { Note } from '#core/search/types';
import { combineSandboxes } from '#core/study/sandbox';
import { sandboxesOf } from '#core/study/sandboxes';
import type { StudySpec } from '#core/study/study';
import { checkCoherence } from '#core/tasks/coherence';
import { editableBy } from '#core/tree/editable';
import { isManifest } from '#core/tree/manifest';
import { freezeDataset, itemsAt } from '#store/datasets/freeze';
import { revealSecrets } from '#store/secrets';
import { finishPreparation, refuseStudy } from '#store/studies/results';
import { accessTo } from '../access';
import { readParameters } from '../proposers/parameters';
import { checkSandbox } from '../workspace/sandbox/sandbox';
import { snapshotSource } from '../workspace/snapshot';
import type { Tree } from '../workspace/types';
import { openStep, type StepContext } from './context';
import { checkProtections } from './guarding';
import { checkDatasetEvaluator } from './prepare-dataset';
import { enter, withCarried } from './start';

const SAMPLED_ITEMS = 500;

/** The first half of preflight: freezes the target, and refuses what can be refused without measuring. */
export async function prepare(context: StepContext): Promise<void> {
  const { store, blobs, models, lease, claim, signal, onOutput } = context;
  const { spec } = context.study;
  const notes: Note[] = [];
  let log: string | undefined;
  try {
    checkCoherence(spec);
    await checkSandbox();
    const sandboxes = sandboxesOf(spec);
    await revealSecrets(
      store,
      sandboxes.flatMap((sandbox) => sandbox.secrets ?? []),
    );
    const { proposer } = spec;
    const capped = spec.stop?.usd !== undefined;
    for (const model of [
      proposer.kind === 'model' && proposer,
      ...sandboxes.map((sandbox) => sandbox.model && combineSandboxes(spec.sandbox, sandbox).model),
    ]) {
      const message = model && (await models.checkModel(model, capped));
      if (message) notes.push({ kind: `model ${model.model}`, message });
    }
    const frozen = spec.dataset && (await freezeDataset(store, claim.studyId, spec.dataset));
    if (frozen?.notes.length) notes.push({ kind: 'dataset', message: frozen.notes.join(' ') });
    const access = await accessTo(spec.target, context, signal);
    const source = { ...spec.target, ref: context.study.start?.commit ?? spec.target.ref };
    const snapshot = await snapshotSource(source, blobs, { ...access, hide: frozen?.sources });
    const base = await withCarried(context, snapshot, notes);
    if (base.hidden.length > 0)
      notes.push({
        kind: 'dataset-files',
        message: `No sandbox gets the dataset's own files: ${some(base.hidden)}.`,
      });
    if (base.uncommitted.length > 0) notes.push(uncommittedNote(base.uncommitted));
    if (base.notes.length > 0) notes.push({ kind: 'checkout', message: base.notes.join(' ') });

    const target = await openStep(context, base);
    const { workspace } = target;
    const baseline = (await target.tree([])) as Tree;
    await enter(context, base, workspace);
    const editable = editableFiles(spec, await workspace.list(baseline));
    notes.push(...manifestNotes(spec, editable));
    await checkProtections(spec.target, workspace, baseline);

    const evaluator = spec.evaluators.find((each) => each.kind === 'dataset');
    if (frozen && evaluator) {
      const positions = [...Array(Math.min(frozen.counts.fit, SAMPLED_ITEMS)).keys()];
      const sample = await itemsAt(store.db, claim.studyId, 'fit', positions);
      await checkDatasetEvaluator(evaluator, {
        models,
        capped,
        workspace,
        baseline,
        sample,
        inputs: frozen.inputs,
      });
    }
    const values =
      proposer.kind === 'parameters'
        ? await readParameters(workspace, baseline, proposer.parameters)
        : undefined;

    const setup = await lease.hold(false, signal, () => workspace.prepare(baseline, { signal, onOutput }));
    if (setup?.failure) {
      log = tail(setup.output, 8000);
      throw new Refusal(
        `Setup must succeed, but \`${spec.target.setup}\` ${setup.failure}. Mend \`target.setup\`.`,
      );
    }
    const items = frozen ? { counts: frozen.counts, inputs: frozen.inputs } : null;
    await finishPreparation(store, claim, { base, items, treeHash: baseline.hash, values, notes });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await refuseStudy(store, claim, error.message, notes, log);
  }
}

function uncommittedNote(paths: string[]): Note {
  return {
    kind: 'uncommitted',
    message: `The repository has uncommitted changes in ${count(paths.length, 'file')}, which this study does not see: ${some(paths)}. Commit them and start again to include them.`,
  };
}

function editableFiles({ target, proposer }: StudySpec, files: { path: string }[]): string[] {
  const isEditable = editableBy(target.edit);
  const paths = files.map(({ path }) => path);
  const editable = paths.filter(isEditable);
  if (editable.length === 0 && !target.newFiles) {
    const top = [...new Set(paths.map((path) => path.replace(/\/.*/, '/')))];
    throw new Refusal(
      `Nothing is editable: no committed file matches \`target.edit\` (${some(target.edit) || 'empty'}). The target holds ${some(top, 20)}.`,
    );
  }
  const fixed = proposer.kind === 'parameters' && proposer.parameters.find(({ file }) => !isEditable(file));
  if (fixed)
    throw new Refusal(
      `The parameter ${fixed.name} is in ${fixed.file}, which is not editable. Add it to \`target.edit\`.`,
    );
  return editable;
}

function manifestNotes({ target }: StudySpec, editable: string[]): Note[] {
  const manifests = editable.filter(isManifest);
  if (!target.setup || target.rerunSetup !== undefined || manifests.length === 0) return [];
  return [
    {
      kind: 'manifest',
      message: `May candidates edit ${some(manifests)}? Setup would then run again on their version, with a network. Set \`target.rerunSetup: true\` to allow it; until then such edits are discarded.`,
    },
  ];
}

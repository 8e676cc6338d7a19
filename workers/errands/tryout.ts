// Measuring outside any study: nothing is stored, and no cap applies.

import type { Item } from '#core/dataset/item';
import { Refusal } from '#core/errors';
import type { EvaluatorSpec } from '#core/study/evaluator';
import type { StudySpec } from '#core/study/study';
import { sampleFit } from '#store/datasets/freeze';
import { accessTo } from '../access';
import { evaluatorFor } from '../evaluators/choose';
import { passingMemory } from '../evaluators/dataset/memory';
import type { Evaluation, Subject } from '../evaluators/types';
import { leasing, openRunner, workspaceFor } from '../runner';
import { checkDatasetEvaluator } from '../steps/prepare-dataset';
import { BASELINE_TIMEOUT_MS } from '../steps/recorder';
import type { Tools } from '../tools';
import type { CommandResult } from '../workspace/sandbox/types';
import { snapshotSource } from '../workspace/snapshot';
import type { Tree, Workspace } from '../workspace/types';

export const SHOWN_LOG_LENGTH = 16_000;
export const TRIED_ITEMS = 5;

export type Conditions = Partial<Pick<Subject, 'tree' | 'seed' | 'timeoutMs' | 'wanted'>>;

export type Tryout = {
  workspace: Workspace;
  baseline: Tree;
  /** The fit items that dataset evaluators run on. */
  items: Item[];
  /** Null when there was nothing to run. */
  setUp(): Promise<CommandResult | null>;
  /** By default on the baseline. */
  evaluate(evaluator: EvaluatorSpec, conditions?: Conditions): Promise<Evaluation>;
};

export async function openTryout(
  tools: Tools,
  spec: Pick<StudySpec, 'target' | 'evaluators' | 'sandbox' | 'dataset'>,
  { signal, size, exclusive = false }: { signal: AbortSignal; size: number; exclusive?: boolean },
): Promise<Tryout> {
  const { store, blobs, lease, models } = tools;
  const { sandbox: shared } = spec;
  const fit = spec.dataset && (await sampleFit(store, spec.dataset, size));
  const access = await accessTo(spec.target, tools, signal);
  const base = await snapshotSource(spec.target, blobs, { ...access, hide: fit?.sources });
  const workspace = await workspaceFor(tools, base, spec);
  const runner = leasing(
    openRunner(tools, { workspace, signal, onOutput: () => {}, studyId: null, shared }),
    lease,
    exclusive,
  );
  const baseline = (await workspace.tree([])) as Tree;
  const { items = [], inputs = [] } = fit ?? {};
  for (const evaluator of spec.evaluators.filter((each) => each.kind === 'dataset')) {
    if (!fit) throw new Refusal('Choose a dataset first: this evaluator runs on its items.');
    await checkDatasetEvaluator(evaluator, {
      models,
      capped: false,
      workspace,
      baseline,
      inputs,
      sample: items,
    });
  }

  return {
    ...{ workspace, baseline, items },
    setUp: () => lease.hold(false, signal, () => workspace.prepare(baseline, { signal })),
    evaluate(evaluator, conditions) {
      const memory = passingMemory();
      const dataset = {
        items,
        inputs,
        tools,
        shared,
        baseline,
        memory,
        parent: null,
        reuse: false,
        scope: 'tryout',
      };
      return evaluatorFor(evaluator)({
        runner,
        dataset,
        tree: baseline,
        seed: 0,
        timeoutMs: BASELINE_TIMEOUT_MS,
        ...conditions,
      });
    },
  };
}

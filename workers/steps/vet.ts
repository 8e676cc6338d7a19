import { flagsOfChange } from '#core/flags/change';
import type { Flag } from '#core/flags/flag';
import { reprintedMetric } from '#core/flags/reprinted';
import { flagsOfResults } from '#core/flags/results';
import type { Vetting } from '#core/search/types';
import { requiredMetrics } from '#core/study/objective';
import type { StudySpec } from '#core/study/study';
import { metricsOf, pipelineOf, scorersOf } from '#core/tasks/stages';
import type { Change } from '#core/tree/change';
import { textsOf } from '#core/tree/texts';
import type { Database } from '#store/database';
import { itemsAt } from '#store/datasets/freeze';
import { evidenceFor } from '#store/studies/history';
import { firstLogs } from '#store/studies/measurements';
import type { StudyRow } from '#store/studies/rows';
import type { Workspace } from '../workspace/types';
import { promptsOf, sidesOf } from './guarding';

/** A change is searched for copies of this many fit items, and of those that its brief showed. */
const SEARCHED_ITEMS = 2000;

/** Scorers and the clock work outside the target, so its code cannot print their metrics. */
function printedMetrics({ evaluators, objective, limits }: StudySpec): string[] {
  const ours = evaluators.flatMap((evaluator) =>
    evaluator.kind === 'dataset' ? scorersOf(pipelineOf(evaluator)).flatMap(metricsOf) : [],
  );
  return requiredMetrics(objective, limits).filter((metric) => ![...ours, 'wall_ms'].includes(metric));
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(stringsIn) : [];
}

async function fitTextsOf(db: Database, { id, items }: StudyRow, shown: number[]): Promise<string[]> {
  if (!items) return [];
  const positions = new Set([...Array(Math.min(items.counts.fit, SEARCHED_ITEMS)).keys(), ...shown]);
  return (await itemsAt(db, id, 'fit', [...positions])).flatMap(({ input }) => stringsIn(input));
}

export async function diffFlags(
  db: Database,
  study: StudyRow,
  workspace: Workspace,
  change: Change,
  { shown = [], equalScore }: Partial<Vetting> = {},
): Promise<Flag[]> {
  // A person chose which literals may be tuned, so only the results can surprise them.
  if (study.spec.proposer.kind === 'parameters') return [];
  return flagsOfChange(await textsOf(change, sidesOf(workspace, change)), {
    metrics: printedMetrics(study.spec),
    fitTexts: await fitTextsOf(db, study, shown),
    promptPaths: promptsOf(study)?.paths,
    equalScore,
  });
}

async function logFlag(db: Database, { id, spec }: StudyRow, { tree }: Vetting): Promise<Flag | null> {
  const logsOf = (candidate = 0): Promise<string> => firstLogs(db, id, candidate, spec.evaluators.length);
  const [parent, candidate] = await Promise.all([logsOf(tree.at(-2)), logsOf(tree.at(-1))]);
  return reprintedMetric({ parent, candidate }, printedMetrics(spec));
}

/** All the flags of a candidate that would be kept. */
export async function vet(
  db: Database,
  study: StudyRow,
  workspace: Workspace,
  vetting: Vetting,
): Promise<Flag[]> {
  const { objective, limits } = study.spec;
  const { change, ...metrics } = await evidenceFor(db, study.id, vetting.tree);
  const flags = await diffFlags(db, study, workspace, change, vetting);
  const reprinted =
    !flags.some(({ kind }) => kind === 'metric-edited') && (await logFlag(db, study, vetting));
  return flagsOfResults(
    { objective, limits, ...metrics, gains: vetting.gains },
    reprinted ? [...flags, reprinted] : flags,
  );
}

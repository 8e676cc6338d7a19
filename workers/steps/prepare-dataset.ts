// What can be refused of a dataset evaluator before any of it is paid for.
import type { Item } from '#core/dataset/item';
import { Refusal } from '#core/errors';
import { rubricsOf } from '#core/scorers/assertions';
import { needsExpected } from '#core/scorers/plain';
import { asJson, schemaFault } from '#core/scorers/reading';
import type { DatasetEvaluatorSpec } from '#core/study/evaluator';
import type { PromptTask } from '#core/study/task';
import { Crash } from '#core/tasks/answer';
import { judgeModelOf, pipelineOf, type Stage, scorersOf } from '#core/tasks/stages';
import { valueAt, variablesIn } from '#core/tasks/template';
import { promptOf } from '../evaluators/dataset/prompt';
import type { Models } from '../models/models';
import type { Tree, Workspace } from '../workspace/types';

type Setting = {
  models: Models;
  capped: boolean;
  workspace: Workspace;
  baseline: Tree;
  inputs: string[];
  /** Some of the fit items. */
  sample: Item[];
};

function checkVariables(
  where: string,
  variables: string[],
  { sample, inputs }: Setting,
  stages: string[] = [],
): void {
  const known = [...inputs, ...stages];
  const absent = variables.find(
    (name) => !known.includes(name) && sample.every(({ input }) => valueAt(input, name) === undefined),
  );
  if (absent) throw new Refusal(`${where} uses {{${absent}}}, for which the items have no value.`);
}

/** A field that no answer has would be right in every output that lacks it too. */
function checkFields(scorer: string, paths: string[], sample: Item[]): void {
  const answers = sample.map(({ expected }) => asJson(expected));
  const absent = paths.find((path) => answers.every((answer) => valueAt(answer, path) === undefined));
  if (absent)
    throw new Refusal(`The scorer ${scorer} compares the field ${absent}, which no expected answer has.`);
}

async function check(evaluator: DatasetEvaluatorSpec, setting: Setting): Promise<void> {
  const { models, workspace, baseline, inputs, sample } = setting;
  const pipeline = pipelineOf(evaluator);
  const scorers = scorersOf(pipeline);
  const priced = setting.capped || scorers.some(({ kind }) => kind === 'cost');
  for (const stage of pipeline.stages) {
    if (inputs.includes(stage.name))
      throw new Refusal(`The stage ${stage.name} has the name of an input. Rename it.`);
    if (!('prompt' in stage.task)) continue;
    const { variables } = await promptOf(workspace, baseline, stage as Stage<PromptTask>, inputs);
    checkVariables(stage.task.prompt, variables, setting, stage.upstream);
    await models.checkModel(stage.task, priced);
  }
  for (const scorer of scorers) {
    const judge = judgeModelOf(scorer);
    if (judge) await models.checkModel(judge, setting.capped);
    if (scorer.kind === 'json') schemaFault(null, scorer.schema);
    if ('value' in scorer)
      checkVariables(`The scorer ${scorer.name}`, variablesIn(String(scorer.value)), setting);
    if (needsExpected(scorer) && sample.some(({ expected }) => expected === undefined))
      throw new Refusal(
        `The scorer ${scorer.name} needs an expected answer for every item. Name its column in \`dataset.expected\`.`,
      );
    if (scorer.kind === 'fields') checkFields(scorer.name, scorer.fields ?? [], sample);
    if (scorer.kind !== 'assertions') continue;
    if (sample.every(({ assertions }) => assertions.length === 0))
      throw new Refusal(`The scorer ${scorer.name} has nothing to check: the items have no assertions.`);
    if (!judge && sample.some((item) => rubricsOf(item).length > 0))
      throw new Refusal(`Some items have llm-rubric assertions. Give the scorer ${scorer.name} a \`judge\`.`);
  }
}

export function checkDatasetEvaluator(evaluator: DatasetEvaluatorSpec, setting: Setting): Promise<void> {
  return check(evaluator, setting).catch((error) => {
    throw error instanceof Crash
      ? new Refusal(`The evaluator cannot run: ${error.message}. ${error.log}`.trim())
      : error;
  });
}

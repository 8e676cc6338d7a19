import * as z from 'zod';
import { head } from '../format';
import { Report } from '../formats/tool-output';
import { Name } from './fields';
import { CommandSpec } from './sandbox';
import { Scorers, TaskSpec } from './task';

export const CheckSpec = CommandSpec.extend({ name: Name.optional() });
export type CheckSpec = z.infer<typeof CheckSpec>;

const common = {
  name: Name.optional(),
  exclusive: z
    .boolean()
    .optional()
    .describe("Keeps Belay's other commands off the machine; on when the objective or a limit is a time"),
};

const DatasetEvaluatorSpec = z
  .strictObject({ kind: z.literal('dataset'), task: TaskSpec, scorers: Scorers.optional(), ...common })
  .describe("Runs a task on each of the dataset's items, and scores its outputs");
export type DatasetEvaluatorSpec = z.infer<typeof DatasetEvaluatorSpec>;

export const EvaluatorSpec = z.discriminatedUnion('kind', [
  CommandSpec.extend({
    kind: z.literal('command'),
    reads: Report.optional().describe("Reads a usual tool's report: `passed`, `ns_per_op` or `coverage`"),
    ...common,
  }),
  z
    .strictObject({ kind: z.literal('checks'), checks: z.array(CheckSpec).min(1).max(200), ...common })
    .describe('Yes/no checks, scored: `passed` counts them, and each named check is a metric of 0 or 1'),
  DatasetEvaluatorSpec,
]);
export type EvaluatorSpec = z.infer<typeof EvaluatorSpec>;

export function checkName({ name, run }: CheckSpec): string {
  return name ?? head(run, 200);
}

/** For a proposer, to which the end of a command matters as much as its start. */
export function describeCheck({ name, run }: CheckSpec): string {
  return name ?? run;
}

export function evaluatorName(spec: EvaluatorSpec): string {
  return spec.kind === 'command' ? checkName(spec) : (spec.name ?? spec.kind);
}

/** For a proposer, which sees the files but not the study. */
export function describeEvaluator(spec: EvaluatorSpec): string {
  if (spec.kind === 'command') return describeCheck(spec);
  if (spec.kind !== 'dataset') return evaluatorName(spec);
  const { task, scorers = [] } = spec;
  const steps = ('stages' in task ? task.stages : [task]).map((step) =>
    'prompt' in step
      ? `${step.prompt} is filled in and sent to ${step.model}`
      : 'preset' in step
        ? `the agent ${step.preset} works on it${step.skill ? `, with the skill in ${step.skill} installed` : ''}`
        : `\`${head(step.run, 200)}\` is run`,
  );
  const scoring =
    scorers.length > 0 ? `; the output is scored by ${scorers.map(({ kind }) => kind).join(', ')}` : '';
  return `for each item of a dataset, ${steps.join(', then ')}${scoring}`;
}

import * as z from 'zod';
import { listOf, Name, text } from './fields';
import { ModelSpec } from './model';
import { CommandSpec } from './sandbox';

function compiles(pattern: string): boolean {
  try {
    return new RegExp(pattern) instanceof RegExp;
  } catch {
    return false;
  }
}

const Pattern = text(2000).min(1).refine(compiles, { error: 'must be a regular expression' });
const Sentence = text(4000).trim().min(1);
const Path = text(500).min(1);

const named = { name: Name.optional().describe('The metric that it gives; by default its kind') };
const reading = {
  ...named,
  field: Path.optional().describe('Score this field of an output that is JSON'),
  extract: Pattern.optional().describe("Score this pattern's last match, or the first group of it"),
};
const ignoreCase = z.boolean().optional();
const comparing = {
  ...reading,
  ignoreCase,
  value: z
    .union([text(20_000), z.number(), z.boolean()])
    .optional()
    .describe('In place of the expected answer'),
};

function described(least: number): z.ZodType<Record<string, string>> {
  return z
    .record(Name, Sentence)
    .refine((entries) => least <= Object.keys(entries).length && Object.keys(entries).length <= 20, {
      error: `must have from ${least} to 20 entries`,
    });
}

const JudgeSpec = ModelSpec.extend({
  kind: z.literal('judge'),
  ...named,
  criteria: listOf(Sentence, 20).optional().describe('Yes/no questions, to which yes is the good answer'),
  failures: described(1).optional().describe('Types of failure by name, each with what it looks like'),
  rubric: described(2).optional().describe('Levels by number, higher being better, each with what earns it'),
  pairwise: Sentence.optional().describe("What makes an output better than the baseline's"),
}).superRefine(({ criteria, failures, rubric, pairwise }, context) => {
  const refuse = (message: string, ...path: string[]): void =>
    context.addIssue({ code: 'custom', message, path });
  if ([criteria?.length, failures, rubric, pairwise].filter(Boolean).length !== 1)
    refuse('must have one of criteria, failures, rubric and pairwise');
  const levels = Object.keys(rubric ?? {}).map(Number);
  if (!levels.every(Number.isFinite) || new Set(levels).size < levels.length)
    refuse('must name its levels by different numbers', 'rubric');
  if (Object.keys(failures ?? {}).some((name) => name.toLowerCase() === 'none'))
    refuse('must not have a type named "none", which stands for no failure', 'failures');
});
export type JudgeSpec = z.infer<typeof JudgeSpec>;

const CommandScorerSpec = CommandSpec.extend({
  kind: z.literal('command'),
  ...named,
  metrics: listOf(Name, 50).optional().describe('The metrics that it prints, in place of one score'),
});
export type CommandScorerSpec = z.infer<typeof CommandScorerSpec>;

const UsageSpec = z.strictObject({
  kind: z.enum(['turns', 'tokens', 'cost', 'latency']),
  ...named,
  budget: z.number().positive().optional().describe('Gives the share of this that is left, not the amount'),
});
export type UsageSpec = z.infer<typeof UsageSpec>;

const PLAIN = [
  z.strictObject({ kind: z.enum(['equals', 'contains', 'distance']), ...comparing }),
  z.strictObject({ kind: z.literal('regex'), ...reading, ignoreCase, pattern: Pattern }),
  z.strictObject({
    kind: z.literal('json'),
    ...reading,
    schema: z.record(z.string(), z.unknown()).optional(),
  }),
  z.strictObject({ kind: z.literal('fields'), ...reading, ignoreCase, fields: listOf(Path, 200).optional() }),
  z.strictObject({
    kind: z.literal('number'),
    ...reading,
    tolerance: z.number().min(0).optional(),
    relative: z.boolean().optional().describe('Whether the tolerance is a share of the expected number'),
  }),
  z.strictObject({
    kind: z.enum(['rank', 'precision', 'recall', 'f1']),
    ...reading,
    ignoreCase,
    top: z.int().positive().optional().describe('Only so many entries of the output count'),
  }),
] as const;
export type PlainSpec = z.infer<(typeof PLAIN)[number]>;

export const ScorerSpec = z.discriminatedUnion('kind', [
  ...PLAIN,
  z.strictObject({
    kind: z.literal('assertions'),
    ...named,
    judge: ModelSpec.optional().describe('The model for llm-rubric assertions'),
  }),
  UsageSpec,
  CommandScorerSpec,
  JudgeSpec,
]);
export type ScorerSpec = z.infer<typeof ScorerSpec>;

export function isUsage(scorer: ScorerSpec): scorer is UsageSpec {
  return (UsageSpec.shape.kind.options as string[]).includes(scorer.kind);
}

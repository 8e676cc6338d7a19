import * as z from 'zod';
import { listOf, RepoPath, ShellCommand, text } from './fields';
import { ModelSpec } from './model';
import { PresetSpec, refuseSubscription } from './preset';
import { CommandSpec } from './sandbox';
import { ScorerSpec } from './scorer';

export const Scorers = z.array(ScorerSpec).max(50);

const PromptTask = ModelSpec.extend({
  prompt: RepoPath.describe('A text file, or a JSON or YAML list of messages, with {{column}} for inputs'),
});
export type PromptTask = z.infer<typeof PromptTask>;

const CommandTask = CommandSpec.extend({
  before: ShellCommand.optional().describe("Runs before each item, on the baseline's code"),
  after: ShellCommand.optional().describe('Runs once the item is scored, or has failed'),
  concurrency: z.int().min(1).max(32).optional().describe('Items at once, where each has its own process'),
});
export type CommandTask = z.infer<typeof CommandTask>;

const AgentTask = CommandTask.omit({ run: true })
  .extend({
    ...PresetSpec.shape,
    request: text(20_000).optional().describe("What the agent is asked; each item's inputs follow it"),
    skill: RepoPath.optional().describe('The folder with SKILL.md, installed for the agent in each case'),
  })
  .superRefine(refuseSubscription);

const StageName = z.string().regex(/^[\p{L}_][\p{L}\p{N}_-]{0,59}$/u, 'must be one word, such as outline');
const OutputPath = RepoPath.overwrite((path) => path.replace(/\/+$/, '')).refine(
  (path) => path !== '.' && !/[*?]/.test(path),
  { error: 'must name one file or folder, without wildcards' },
);

const stage = {
  name: StageName,
  needs: listOf(StageName, 50).optional().describe('Earlier stages whose outputs it reads'),
  edit: listOf(RepoPath, 100).optional().describe('The files that bear on this stage alone'),
  outputs: listOf(OutputPath, 50).optional().describe('The files and folders that it writes'),
  scorers: Scorers.optional(),
};

const StageSpec = z.union([PromptTask.extend(stage), CommandTask.extend(stage)]);
export type StageSpec = z.infer<typeof StageSpec>;

export const TaskSpec = z.union([
  PromptTask,
  CommandTask,
  AgentTask,
  z.strictObject({ stages: z.array(StageSpec).min(1).max(100) }),
]);
export type TaskSpec = z.infer<typeof TaskSpec>;

import * as z from 'zod';
import { Name } from './fields';

export const PresetName = z.enum(['claude-code', 'codex']);
export type PresetName = z.infer<typeof PresetName>;

/** The keys with which a proposer or a task names a coding agent in place of a command. */
export const PresetSpec = z.strictObject({
  preset: PresetName.describe("A coding agent that is installed on the worker's machine"),
  model: Name.optional().describe("The agent's model; else its own default"),
  subscription: z
    .boolean()
    .optional()
    .describe('Claude Code only: sign in with the secret CLAUDE_CODE_OAUTH_TOKEN in place of an endpoint'),
});
export type PresetSpec = z.infer<typeof PresetSpec>;

export function refuseSubscription(
  { preset, subscription }: Partial<PresetSpec>,
  context: z.RefinementCtx,
): void {
  if (subscription && preset !== 'claude-code')
    context.addIssue({
      code: 'custom',
      path: ['subscription'],
      message: 'works only with preset: claude-code',
    });
}

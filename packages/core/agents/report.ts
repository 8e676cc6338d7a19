// What Claude Code and Codex say of a run, in their JSON Lines.
import * as z from 'zod';
import { head } from '../format';
import { parseJson } from '../json';
import type { PresetName } from '../study/preset';
import { AGENTS, NOT_INSTALLED } from './presets';

const Amount = z.number().min(0).catch(0);

const ClaudeResult = z.object({
  type: z.literal('result'),
  result: z.string().catch(''),
  is_error: z.boolean().catch(false),
  num_turns: Amount,
  total_cost_usd: Amount,
  usage: z.object({
    input_tokens: Amount,
    cache_creation_input_tokens: Amount,
    cache_read_input_tokens: Amount,
    output_tokens: Amount,
  }),
});

const CodexMessage = z.object({
  type: z.literal('item.completed'),
  item: z.object({ type: z.literal('agent_message'), text: z.string() }),
});
const CodexFailure = z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) });

/** Errors that come of this one prompt. Any other would meet every candidate alike. */
const CANDIDATES_FAULT = /too long|context.(window|length)|content.(filter|policy)|usage polic/i;

export type AgentReport = {
  /** Its last message. */
  text: string;
  /** A fault that only a person can end. */
  outage: string | null;
  /** By its own account. Codex gives no price, and is always metered by the gateway. */
  spent?: { usd: number; turns: number; tokens: { input: number; output: number } };
};

function lastOf<Event>(schema: z.ZodType<Event>, events: unknown[]): Event | undefined {
  return events.flatMap((event) => schema.safeParse(event).data ?? []).at(-1);
}

export function readReport(preset: PresetName, stdout: string): AgentReport {
  const { program, npm } = AGENTS[preset];
  if (stdout.startsWith(NOT_INSTALLED)) {
    const outage = `\`${program}\` is not on the worker's PATH. Install it with \`npm install -g ${npm}\`, and restart the worker.`;
    return { text: '', outage };
  }
  const outageOf = (error?: string): string | null =>
    error && !CANDIDATES_FAULT.test(error)
      ? `\`${program}\` could not use its model: ${head(error, 500)}`
      : null;
  const events = stdout.split('\n').map(parseJson);
  if (preset === 'codex') {
    const text = lastOf(CodexMessage, events)?.item.text ?? '';
    return { text, outage: outageOf(lastOf(CodexFailure, events)?.error.message) };
  }
  const last = lastOf(ClaudeResult, events);
  if (!last) return { text: '', outage: null };
  const { result, is_error: failed, num_turns: turns, total_cost_usd: usd, usage } = last;
  const input = usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens;
  return {
    text: failed ? '' : result,
    outage: outageOf(failed ? result : undefined),
    spent: { usd, turns, tokens: { input, output: usage.output_tokens } },
  };
}

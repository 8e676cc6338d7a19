import * as z from 'zod';

export type Usage = {
  /** Every token of the request, those read from a cache or written to one included. */
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** The part of `cacheWrite` that is kept for an hour, at a higher price. */
  cacheWriteHour?: number;
  /** What the server says that the call cost. */
  usd?: number;
};

const Amount = z.number().min(0).optional().catch(undefined);
const Details = z.object({ cached_tokens: Amount, cache_write_tokens: Amount }).optional().catch(undefined);

const Reported = z.object({
  prompt_tokens: Amount,
  completion_tokens: Amount,
  prompt_tokens_details: Details,
  input_tokens: Amount,
  output_tokens: Amount,
  input_tokens_details: Details,
  cache_read_input_tokens: Amount,
  cache_creation_input_tokens: Amount,
  cache_creation: z.object({ ephemeral_1h_input_tokens: Amount }).optional().catch(undefined),
  total_tokens: Amount,
  cost: Amount,
  is_byok: z.boolean().catch(false),
  cost_details: z.object({ upstream_inference_cost: Amount }).optional().catch(undefined),
});

/** With the user's own provider key, OpenRouter's `cost` is only its fee, and the provider bills the rest. */
function reportedCost({
  cost,
  is_byok: ownKey,
  cost_details: details,
}: z.infer<typeof Reported>): number | undefined {
  if (!ownKey) return cost;
  const upstream = details?.upstream_inference_cost;
  return upstream === undefined ? undefined : upstream + (cost ?? 0);
}

/** Reads a `usage` object of any of the protocols. Null when it is missing, or all zeros as some servers send. */
export function readUsage(reported: unknown): Usage | null {
  const usage = Reported.safeParse(reported).data;
  if (!usage) return null;
  const { cache_read_input_tokens: read = 0, cache_creation_input_tokens: written = 0 } = usage;
  // Anthropic alone leaves cached tokens out of its count of the input.
  const input = usage.prompt_tokens ?? (usage.input_tokens ?? 0) + read + written;
  // Some servers count reasoning in the total only, and charge for it as output.
  const output = Math.max(
    usage.completion_tokens ?? usage.output_tokens ?? 0,
    (usage.total_tokens ?? 0) - input,
  );
  const usd = reportedCost(usage);
  if (input + output === 0 && !usd) return null;
  const details = usage.prompt_tokens_details ?? usage.input_tokens_details;
  const cacheRead = Math.min(details?.cached_tokens ?? read, input);
  const cacheWrite = Math.min(details?.cache_write_tokens ?? written, input - cacheRead);
  const cacheWriteHour = Math.min(usage.cache_creation?.ephemeral_1h_input_tokens ?? 0, cacheWrite);
  return { input, output, cacheRead, cacheWrite, cacheWriteHour, usd };
}

/** For a server that reports nothing. */
export function guessUsage(requestBytes: number, replyLength: number): Usage {
  return { input: Math.ceil(requestBytes / 4), output: Math.ceil(replyLength / 4) };
}

import * as z from 'zod';

const Fields = z.record(z.string(), z.unknown()).optional().catch(undefined);
const Nested = z.object({ usage: Fields, error: z.unknown().optional() }).optional().catch(undefined);

const Event = z.object({
  type: z.string().optional().catch(undefined),
  error: z.unknown().optional(),
  usage: Fields,
  message: Nested,
  response: Nested,
  choices: z
    .array(z.object({ finish_reason: z.string().nullish() }))
    .optional()
    .catch(undefined),
});

export type StreamEvent = {
  failed: boolean;
  /** The reply is whole, though its usage may still follow. */
  finishes: boolean;
  /** Counts to lay over the earlier ones: Anthropic gives input at the start and output at the end. */
  usage: Record<string, unknown>;
  /** A chat chunk that carries usage and no choice. */
  usageOnly: boolean;
};

const LAST_TYPES = ['message_stop', 'response.completed', 'response.incomplete'];

/** What one server-sent event of any of the protocols means for the meter. */
export function readEvent(data: string): StreamEvent {
  if (data === '[DONE]') return { failed: false, finishes: true, usage: {}, usageOnly: false };
  const { type = '', error, choices, message, response, ...event } = Event.parse(JSON.parse(data));
  const counts = Object.entries(event.usage ?? message?.usage ?? response?.usage ?? {});
  return {
    failed: Boolean(error || response?.error) || type === 'error',
    finishes: LAST_TYPES.includes(type) || Boolean(choices?.some((choice) => choice.finish_reason)),
    usage: Object.fromEntries(counts.filter(([, value]) => value !== null)),
    usageOnly: choices?.length === 0 && event.usage !== undefined,
  };
}

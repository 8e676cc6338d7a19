import * as z from 'zod';
import { count } from '../format';
import { Failure } from './failure';
import type { Usage } from './usage';

export type Message = { role: 'system' | 'user' | 'assistant'; content: string };

export type Said = {
  /** Without the model's reasoning. */
  text: string;
  /** The model ran out of tokens, perhaps before any text. */
  truncated: boolean;
};

export type Reply = Said & {
  tokens: { input: number; output: number };
  /** Null when the price is unknown. A replayed reply keeps the figures of the call that paid for it. */
  usd: number | null;
  ms: number;
  replayed: boolean;
};

const Parts = z
  .array(z.object({ type: z.string(), text: z.string().optional() }))
  .transform((parts) => parts.map(({ type, text = '' }) => (type === 'text' ? text : '')).join(''));

const Choice = z.object({
  message: z.object({ content: z.union([z.string(), Parts]).nullish(), refusal: z.string().nullish() }),
  finish_reason: z.string().nullish(),
});

const Completion = z.object({
  choices: z.tuple([Choice], z.unknown()),
  system_fingerprint: z.unknown().optional(),
});

/**
 * Drops a leading <think> block. A chat template may have opened the block itself, so that only its end shows.
 * A tag further on is the answer's own text.
 */
function withoutReasoning(content: string): { text: string; cutOff: boolean } {
  const opening = /^\s*<(think|thinking)>/.exec(content);
  const closing = opening ? new RegExp(`</${opening[1]}>\\s*`) : /<\/think>\n\s*/;
  const end = closing.exec(content);
  if (!end) return { text: opening ? '' : content, cutOff: opening !== null };
  const quoted = !opening && content.slice(0, end.index).includes('<think>');
  return { text: quoted ? content : content.slice(end.index + end[0].length), cutOff: false };
}

/**
 * Ollama cuts a prompt to its context, a power of two, or drops early messages, and reports no error.
 * What gives that away is too few tokens for the bytes sent: text has about four bytes to a token.
 */
function droppedInput(bytes: number, tokens: number, ollama: boolean): boolean {
  const filledContext = tokens > 2000 && Math.abs(2 ** Math.round(Math.log2(tokens)) - tokens) <= 1;
  if (filledContext) return bytes > tokens * (ollama ? 3 : 6);
  return ollama && bytes > 8192 && bytes > tokens * 8;
}

/** The answer in a chat completion. Throws a Failure when it holds none. */
export function readCompletion(body: unknown, sent: { bytes: number; usage: Usage | null }): Said {
  const completion = Completion.safeParse(body).data;
  if (!completion) throw new Failure('passing', 'sent a reply with no choices');
  const [{ message, finish_reason: finish }] = completion.choices;
  if (finish === 'error') throw new Failure('passing', 'broke off its reply with an error');
  if (finish === 'content_filter') throw new Failure('refused', 'withheld the reply: content filter');
  if (
    sent.usage &&
    droppedInput(sent.bytes, sent.usage.input, completion.system_fingerprint === 'fp_ollama')
  ) {
    const sizes = `${count(sent.usage.input, 'token')} of a prompt of ${count(sent.bytes, 'byte')}`;
    throw new Failure('overflow', `read only ${sizes}. Raise its context (OLLAMA_CONTEXT_LENGTH for Ollama)`);
  }
  const { text, cutOff } = withoutReasoning(message.content ?? message.refusal ?? '');
  return { text, truncated: cutOff || finish === 'length' };
}

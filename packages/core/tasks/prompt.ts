import { parse } from 'yaml';
import * as z from 'zod';
import { asText } from '../dataset/item';
import { some } from '../format';
import type { Message } from '../models/completion';
import { Crash } from './answer';
import { fill, isAmong, unfillableTag, variablesIn } from './template';

const Chat = z.array(z.object({ role: z.enum(['system', 'user', 'assistant']), content: z.string() })).min(1);

export type Prompt = { variables: string[]; messages(values: Record<string, unknown>): Message[] };

function chatIn(path: string, text: string): Message[] {
  try {
    return Chat.parse(parse(text));
  } catch (error) {
    throw new Crash(`${path} is not a list of messages, each with a role and a content`, String(error));
  }
}

/** An input that is a conversation goes as one, a single input as it is, and several by name. */
function inputAsMessages(values: Record<string, unknown>): Message[] {
  const entries = Object.entries(values);
  const only = entries.length === 1 ? entries[0]?.[1] : undefined;
  const byName = entries.map(([name, value]) => `${name}: ${asText(value)}`).join('\n');
  return Chat.safeParse(only).data ?? [{ role: 'user', content: only === undefined ? byName : asText(only) }];
}

/** Reads a prompt file, which may use the `known` names. One without variables is followed by the item's input. */
export function readPrompt(path: string, bytes: Uint8Array | null, known: string[]): Prompt {
  if (!bytes) throw new Crash(`the prompt file ${path} does not exist`);
  const text = new TextDecoder().decode(bytes);
  const chat = /\.(json|ya?ml)$/i.test(path) ? chatIn(path, text) : null;
  const template = chat?.map(({ content }) => content).join('\n') ?? text;
  const unfillable = unfillableTag(template, known);
  if (unfillable) {
    throw new Crash(
      `${path} has ${unfillable}, which cannot be filled in: write {{name}} or {{name.part}}, with a name of letters, digits, spaces, hyphens and underscores`,
    );
  }
  const variables = variablesIn(template);
  const unknown = variables.find((name) => !isAmong(name, known));
  if (unknown) {
    throw new Crash(
      `${path} uses {{${unknown}}}, which is not among the inputs (${some(known, 20)}); \\{{ keeps braces as text`,
    );
  }
  const messages = chat ?? [{ role: variables.length > 0 ? 'user' : 'system', content: text }];
  return {
    variables,
    messages: (values) => [
      ...messages.map(({ role, content }) => ({ role, content: fill(content, values) })),
      ...(variables.length > 0 ? [] : inputAsMessages(values)),
    ],
  };
}

import type { ServerResponse } from 'node:http';
import { _iterSSEMessages as serverSentEvents } from 'openai/core/streaming';
import { readEvent } from '#core/models/events';
import { Failure, failureOf } from '#core/models/failure';
import { readUsage } from '#core/models/usage';
import { readAnswer } from './answer';
import type { Connection, Response } from './connection';
import type { Tab } from './meter';

export type Client = {
  outgoing: ServerResponse;
  /** Whether it asked for a chat stream's usage chunk, which some clients cannot read. */
  wantsUsage: boolean;
};

async function relayEvents(response: Response, tab: Tab, server: Connection, client: Client): Promise<void> {
  const counts = {};
  let finished = false;
  // It asks only for a `body` that it can iterate over.
  for await (const { event, data } of serverSentEvents(response as never, new AbortController())) {
    if (!data) continue;
    const { failed, finishes, usage, usageOnly } = readEvent(data);
    if (failed) throw failureOf(response.status, JSON.parse(data), response.headers);
    Object.assign(counts, usage);
    finished ||= finishes;
    // An event holds about one token.
    tab.length = (tab.length ?? 0) + 4;
    if (usageOnly && !client.wantsUsage) continue;
    if (!tab.relayed) client.outgoing.writeHead(200, { 'content-type': 'text/event-stream' });
    tab.relayed = true;
    const lines = `${event ? `event: ${event}\n` : ''}data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;
    client.outgoing.write(server.conceal(lines));
  }
  if (!finished) throw new Failure('passing', 'broke off its reply');
  tab.usage = readUsage(counts);
}

/** Passes a stream on to the client event by event. Any other reply is returned, to be sent once it is paid for. */
export async function relay(
  response: Response,
  tab: Tab,
  server: Connection,
  client: Client,
): Promise<string> {
  if (String(response.headers['content-type']).startsWith('text/event-stream')) {
    await relayEvents(response, tab, server, client);
    return '';
  }
  const text = server.conceal(await response.body.text());
  const { choices, data } = readAnswer(text, response, tab);
  if (Array.isArray(choices) && choices.length === 0)
    throw new Failure('passing', 'sent a reply with no choices');
  // Embeddings come as `data`, and are not output tokens.
  tab.length = data ? 0 : text.length;
  return text;
}

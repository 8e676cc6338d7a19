import { Agent, type Dispatcher, request } from 'undici';
import { messageOf } from '#core/errors';
import { Failure, failureOf, type ResponseHeaders } from '#core/models/failure';
import type { Endpoint } from '#store/endpoints';

/** Shorter keys are placeholders such as "ollama", words that a reply may hold in its own right. */
const SHORTEST_SECRET = 12;

/** Requests have their own time limits; by default undici gives up after five minutes. */
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0, maxResponseSize: 256 * 2 ** 20 });

type Request = {
  path: string;
  /** With one, the request is a POST. */
  body?: object;
  headers?: Record<string, string>;
  signal: AbortSignal;
};

/** Its body must be read, or the connection stays taken. */
export type Response = Pick<Dispatcher.ResponseData, 'body'> & { status: number; headers: ResponseHeaders };

export type Connection = Omit<Endpoint, 'key'> & {
  /** One attempt. Throws a Failure for any status but 2xx. */
  send(request: Request): Promise<Response>;
  /** Blanks the key in a reply, since servers and proxies may echo it. */
  conceal(text: string): string;
  /** Blanks the key, however short, in an error. */
  concealInError(text: string): string;
};

/** A failed request may keep its reason in a chain of causes. */
export function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error);
}

function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text) ?? text;
  } catch {
    return text;
  }
}

export function connect({ key, ...endpoint }: Endpoint): Connection {
  const concealInError = (text: string): string => (key ? text.replaceAll(key, '[key]') : text);
  return {
    ...endpoint,
    concealInError,
    conceal: (text) => (key && key.length >= SHORTEST_SECRET ? concealInError(text) : text),
    async send({ path, body, headers = {}, signal }) {
      // It follows no redirect, which would carry the key to a host that the user did not name.
      const { statusCode: status, ...response } = await request(endpoint.baseUrl + path, {
        ...{ dispatcher, signal },
        method: body ? 'POST' : 'GET',
        body: body && JSON.stringify(body),
        headers: {
          ...{ accept: 'application/json', 'user-agent': 'belay', ...headers },
          ...(body && { 'content-type': 'application/json' }),
          ...(key && { authorization: `Bearer ${key}` }),
          ...(key && 'anthropic-version' in headers && { 'x-api-key': key }),
        },
      }).catch((error: unknown) => {
        throw new Failure('passing', `could not be reached: ${rootCause(error)}`);
      });
      if (status < 300) return { status, ...response };
      throw failureOf(status, jsonOrText(await response.body.text().catch(rootCause)), response.headers);
    },
  };
}

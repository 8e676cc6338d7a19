import OpenAI, { APIError, type ClientOptions } from 'openai';
import { Agent, fetch } from 'undici';
import { messageOf } from '#core/errors';
import { Failure, failureOf } from '#core/models/failure';
import type { Endpoint } from '#store/endpoints';

/** Shorter keys are placeholders such as "ollama", words that a reply may hold in its own right. */
const SHORTEST_SECRET = 12;

/** Requests have their own time limits; by default fetch gives up after five minutes. */
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0, maxResponseSize: 256 * 2 ** 20 });

class Client extends OpenAI {
  /** The SDK keeps only a body's `error` key, which not every server uses. */
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return new APIError(status, { body: body ?? text ?? '' }, undefined, headers);
  }
}

type Request = {
  method: 'get' | 'post';
  path: string;
  body?: object;
  headers?: Record<string, string>;
  signal: AbortSignal;
};

export type Connection = Omit<Endpoint, 'key'> & {
  /** One attempt. Throws a Failure for any status but 2xx. */
  send(request: Request): Promise<Response>;
  /** Blanks the key in a reply, since servers and proxies may echo it. */
  conceal(text: string): string;
  /** Blanks the key, however short, in an error. */
  concealInError(text: string): string;
};

/** fetch reports "fetch failed" and keeps the reason in a chain of causes. */
export function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error);
}

export function connect({ key, ...endpoint }: Endpoint): Connection {
  const client = new Client({
    baseURL: endpoint.baseUrl,
    // The SDK insists on a key, and reads the environment for whatever is left undefined.
    apiKey: key ?? 'none',
    defaultHeaders: key ? {} : { authorization: null },
    adminAPIKey: null,
    organization: null,
    project: null,
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
    fetch: fetch as unknown as ClientOptions['fetch'],
    // A redirect would carry the key to a host that the user did not name.
    fetchOptions: { dispatcher, redirect: 'manual' } as ClientOptions['fetchOptions'],
  });
  const concealInError = (text: string): string => (key ? text.replaceAll(key, '[key]') : text);
  return {
    ...endpoint,
    concealInError,
    conceal: (text) => (key && key.length >= SHORTEST_SECRET ? concealInError(text) : text),
    async send({ headers = {}, ...request }) {
      const anthropicKey = key && 'anthropic-version' in headers ? { 'x-api-key': key } : {};
      try {
        return await client.request({ ...request, headers: { ...headers, ...anthropicKey } }).asResponse();
      } catch (error) {
        if (error instanceof APIError && error.status) {
          throw failureOf(error.status, error.error.body, error.headers);
        }
        throw new Failure('passing', `could not be reached: ${rootCause(error)}`);
      }
    },
  };
}

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { messageOf } from '#core/errors';
import { Failure } from '#core/models/failure';
import { PATHS, type Path } from '#core/models/limit';
import type { Role } from '#core/models/price';
import { Name } from '#core/study/fields';
import type { GatewaySpec } from '#core/study/model';
import { sha256 } from '#store/blobs';
import { blame, describe } from './answer';
import type { Models } from './models';
import { relay } from './relay';

const MOST_REQUEST_BYTES = 32 * 2 ** 20;
const MOST_CONNECTIONS = 256;
/** Clients often hang up just before the event that carries a stream's usage. */
const GRACE_MS = 2000;

const RequestBody = z.looseObject({
  model: Name.optional(),
  stream_options: z.looseObject({}).nullish(),
  background: z.literal(false, 'a background request cannot be metered').nullish(),
});

export type GatewayOptions = {
  models: Models;
  studyId: string | null;
  model: GatewaySpec;
  role: Role;
  closing?: boolean;
};

export type GatewayUsage = {
  calls: number;
  tokens: { input: number; output: number };
  /** Leaves out the `unpriced` calls. */
  usd: number;
  unpriced: number;
  /**
   * The first fault that was not the command's: CapReached, an Outage, or a plain Error worth a retry.
   * When it is set, throw it in place of the command's result, whatever that was.
   */
  failure: Error | null;
};

export type Gateway = {
  /** On loopback; forward it into the sandbox under the same number. */
  port: number;
  env: Record<string, string>;
  /** Final once `close` has resolved. */
  usage(): GatewayUsage;
  close(): Promise<void>;
};

/** In a shape that both protocols' clients read. The gateway has done the retrying already. */
function refuse(outgoing: ServerResponse, status: number, message: string): void {
  if (outgoing.headersSent) return void outgoing.destroy();
  outgoing.writeHead(status, { 'content-type': 'application/json', 'x-should-retry': 'false' });
  outgoing.end(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', message } }));
}

function anthropicHeaders({ headers }: IncomingMessage): Record<string, string> {
  const { 'anthropic-version': version = '2023-06-01', 'anthropic-beta': beta } = headers;
  return { 'anthropic-version': `${version}`, ...(beta && { 'anthropic-beta': `${beta}` }) };
}

/** A server through which sandboxed commands reach a model: metered, capped, and without the real key. */
export async function openGateway({
  models,
  model: spec,
  closing = false,
  ...payer
}: GatewayOptions): Promise<Gateway> {
  const token = `belay-${randomBytes(24).toString('base64url')}`;
  const used: GatewayUsage = {
    calls: 0,
    tokens: { input: 0, output: 0 },
    usd: 0,
    unpriced: 0,
    failure: null,
  };
  const underWay = new Set<Promise<void>>();

  async function forward(
    path: Path,
    incoming: IncomingMessage,
    outgoing: ServerResponse,
    signal: AbortSignal,
  ): Promise<void> {
    const { data: asked, error } = RequestBody.safeParse(await json(incoming).catch(() => null));
    if (error) return refuse(outgoing, 400, `The request is not valid: ${z.prettifyError(error)}`);
    // A chat model cannot stand in for an embedding model.
    const model = path === '/embeddings' ? asked.model : (spec.model ?? asked.model);
    if (!model) return refuse(outgoing, 400, 'The request names no model.');
    const chatStream = path === '/chat/completions' && asked.stream === true;
    const withUsage = chatStream && { stream_options: { ...asked.stream_options, include_usage: true } };
    const client = { outgoing, wantsUsage: asked.stream_options?.include_usage === true };
    const connection = await models.connection(spec.endpoint);
    let text = '';
    try {
      await models.meter({
        ...payer,
        connection,
        closing,
        model: { ...spec, model },
        path,
        body: { ...asked, model, ...withUsage },
        headers: path.startsWith('/messages') ? anthropicHeaders(incoming) : {},
        signal,
        graceMs: GRACE_MS,
        async read(response, tab) {
          text = await relay(response, tab, connection, client);
        },
        onCharge({ tokens, usd }) {
          used.tokens = {
            input: used.tokens.input + tokens.input,
            output: used.tokens.output + tokens.output,
          };
          used.usd += usd ?? 0;
          used.unpriced += Number(usd === null);
        },
      });
    } catch (failure) {
      if (!(failure instanceof Failure)) throw failure;
      if (outgoing.headersSent) throw new Error(describe(failure, connection));
      if (failure.kind === 'passing' || failure.kind === 'account') throw blame(failure, connection);
      // The command chose this request's model and parameters, so it gets the server's own complaint.
      const { status = 400, body } = failure.answer ?? {};
      outgoing.statusCode = status >= 400 && status < 500 ? status : 400;
      text = connection.concealInError(JSON.stringify(body ?? { error: { message: failure.message } }));
    }
    used.calls += Number(outgoing.statusCode === 200 && path !== '/messages/count_tokens');
    if (!outgoing.headersSent) outgoing.setHeader('content-type', 'application/json');
    outgoing.end(text);
  }

  async function handle(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const { authorization, 'x-api-key': key, 'content-length': bytes } = incoming.headers;
    const offered = [authorization?.replace(/^Bearer /i, ''), key].map((each) => sha256(`${each}`));
    if (!offered.includes(sha256(token))) return refuse(outgoing, 401, 'Use the key in OPENAI_API_KEY.');
    const path = PATHS.find((each) => incoming.url?.split('?')[0] === `/v1${each}`);
    if (!path || incoming.method !== 'POST') {
      return refuse(
        outgoing,
        404,
        `Belay's gateway takes a POST to these paths under /v1: ${PATHS.join(', ')}.`,
      );
    }
    if (!bytes) return refuse(outgoing, 411, 'The request needs a Content-Length.');
    if (Number(bytes) > MOST_REQUEST_BYTES) return refuse(outgoing, 413, 'The request is over 32 MB.');
    const gone = new AbortController();
    outgoing.on('close', () => gone.abort());
    try {
      if (used.failure) throw used.failure;
      await forward(path, incoming, outgoing, gone.signal);
    } catch (error) {
      if (error === gone.signal.reason) return;
      used.failure ??= error as Error;
      refuse(outgoing, 503, messageOf(error));
    }
  }

  const server = createServer((incoming, outgoing) => {
    const work = handle(incoming, outgoing).finally(() => underWay.delete(work));
    underWay.add(work);
  });
  server.maxConnections = MOST_CONNECTIONS;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const origin = `http://127.0.0.1:${port}`;

  return {
    port,
    env: {
      OPENAI_BASE_URL: `${origin}/v1`,
      OPENAI_API_BASE: `${origin}/v1`,
      OPENAI_API_KEY: token,
      ANTHROPIC_BASE_URL: origin,
      ANTHROPIC_API_KEY: token,
    },
    usage: () => ({ ...used }),
    async close() {
      server.close();
      server.closeAllConnections();
      await Promise.all(underWay);
    },
  };
}

import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { Outage, Refusal } from '#core/errors';
import { type Message, type Reply, readCompletion, type Said } from '#core/models/completion';
import { Failure } from '#core/models/failure';
import type { Role } from '#core/models/price';
import type { GatewaySpec, ModelSpec } from '#core/study/model';
import { findReplies } from '#store/calls';
import { resolveEndpoint } from '#store/endpoints';
import { storable } from '#store/sql';
import type { Store } from '#store/store';
import { untilAborted } from '../abort';
import { blame, readAnswer } from './answer';
import { batched } from './batch';
import { checkConnection } from './check';
import { type Connection, connect } from './connection';
import { openLedger } from './ledger';
import { type Meter, openMeter } from './meter';
import { DEFAULT_TIMING } from './retry';

/** How long a request outlives its caller, so that a resumed study finds the reply stored. */
const GRACE_MS = 60_000;
const CLOSING_GRACE_MS = 3000;
/** How soon an edit in Settings takes effect. */
const SETTINGS_MS = 1000;

export type ChatRequest = {
  /** Null for a trial outside any study, which is neither stored nor capped. */
  studyId: string | null;
  model: ModelSpec;
  messages: Message[];
  role: Role;
  /** Names the call within its study. Asked again, it gets the stored reply, whatever the messages. */
  key: string;
  /** Set when the key is known not to have been asked before. */
  fresh?: boolean;
  /** Part of the last confirmation, and so allowed to spend `Study.heldUsd`. */
  closing?: boolean;
  signal: AbortSignal;
  /** Hears of a new reply while it is being stored. */
  onRead?(said: Said): void;
};

export type Models = {
  /** Rejects with RequestRefused (the candidate's fault), CapReached, an Outage or the signal's reason. */
  chat(request: ChatRequest): Promise<Reply>;
  /** For preflight: throws a Refusal unless the model can be called, and may give a warning. Spends nothing. */
  checkModel(model: GatewaySpec, capped: boolean): Promise<string | null>;
  /** For the gateway. A missing endpoint is an Outage here, since preflight has seen it. */
  connection(endpoint?: string): Promise<Connection>;
  meter: Meter;
  /** Gives abandoned requests a moment to be stored, then ends them. Call it before the store is closed. */
  close(): Promise<void>;
};

/** One for each worker process, so that its concurrent calls share their database writes. */
export function openModels(store: Store, timing = DEFAULT_TIMING): Models {
  const shutdown = new AbortController();
  const meter = openMeter(openLedger(store), timing, shutdown.signal);
  const connections = new LRUCache<string, Promise<Connection>>({ max: 100, ttl: SETTINGS_MS });
  const findSoon = batched((studyId: string, keys: string[]) => findReplies(store, studyId, keys));
  const underWay = new Map<unknown, Promise<unknown>>();

  function connection(name?: string): Promise<Connection> {
    const cached = connections.get(name ?? '');
    if (cached) return cached;
    const fresh = resolveEndpoint(store, name).then(connect, (error) => {
      connections.delete(name ?? '');
      throw error instanceof Refusal ? new Outage(error.message) : error;
    });
    connections.set(name ?? '', fresh);
    return fresh;
  }

  async function ask({
    model,
    messages,
    key,
    fresh,
    closing = false,
    onRead,
    ...request
  }: ChatRequest): Promise<Reply> {
    const stored = !fresh && request.studyId !== null && (await findSoon(request.studyId, key)).get(key);
    if (stored) return stored;
    const server = await connection(model.endpoint);
    const tokens = { input: 0, output: 0 };
    const reply: Reply = { text: '', truncated: false, tokens, usd: null, ms: 0, replayed: false };
    const bytes = messages.reduce((sum, { content }) => sum + Buffer.byteLength(content), 0);
    await meter({
      ...request,
      connection: server,
      closing,
      model,
      path: '/chat/completions',
      body: { model: model.model, messages, temperature: model.temperature },
      graceMs: GRACE_MS,
      async read(response, tab) {
        const answer = readAnswer(server.conceal(await response.body.text()), response, tab);
        const said = storable(readCompletion(answer, { bytes, usage: tab.usage }));
        tab.length = said.text.length;
        tab.reply = { ...said, key, role: request.role, model: model.model };
        Object.assign(reply, said);
        onRead?.(said);
      },
      onCharge: (charge) => Object.assign(reply, charge),
    }).catch((error) => {
      if (!(error instanceof Failure)) throw error;
      // The user may mend the endpoint and resume at once.
      connections.delete(model.endpoint ?? '');
      throw blame(error, server);
    });
    return reply;
  }

  return {
    connection,
    meter,
    chat(request) {
      // A second call with one key waits for the first, and then finds its reply stored.
      const id = request.studyId === null ? Symbol() : `${request.studyId}/${request.key}`;
      const reply = Promise.resolve(underWay.get(id)).then(() => ask(request));
      const ended: Promise<unknown> = Promise.allSettled([reply]).then(
        () => underWay.get(id) === ended && underWay.delete(id),
      );
      underWay.set(id, ended);
      return untilAborted(reply, request.signal);
    },
    async checkModel(model, capped) {
      return checkConnection(connect(await resolveEndpoint(store, model.endpoint)), model, capped);
    },
    async close() {
      const ended = Promise.all(underWay.values());
      await Promise.race([ended, sleep(CLOSING_GRACE_MS, undefined, { ref: false })]);
      shutdown.abort();
      await ended;
    },
  };
}

import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { Outage } from '#core/errors';
import { figure } from '#core/format';
import type { Claim, Grant } from '#core/models/admission';
import { Failure, isServerError } from '#core/models/failure';
import { type Body, limitField, outputsOf, ownLimit, type Path, withLimit } from '#core/models/limit';
import { outputLimit, type Price, priceOf, type Role, unknownPrice, worstCase } from '#core/models/price';
import { guessUsage, type Usage } from '#core/models/usage';
import type { ModelSpec } from '#core/study/model';
import { toMs } from '#core/study/units';
import type { Charge, PaidReply } from '#store/calls';
import { onAbort } from '../abort';
import { type Connection, type Response, rootCause } from './connection';
import type { Ledger } from './ledger';
import { type Habits, newHabits, patienceMs, retryDelayMs, type Timing } from './retry';

/** Filled in as a reply is read, so that one which proves unusable is still paid for. */
export type Tab = {
  requestBytes: number;
  usage: Usage | null;
  /** Characters generated; null until the server is known to have generated any. */
  length: number | null;
  /** Set once part of the reply has been passed on, after which there can be no second attempt. */
  relayed?: boolean;
  /** Stored with the charge. */
  reply?: PaidReply;
};

type Call = {
  connection: Connection;
  studyId: string | null;
  role: Role;
  closing: boolean;
  model: ModelSpec;
  path: Path;
  body: Body;
  headers?: Record<string, string>;
  /** Ends any wait at once. A request already sent gets `graceMs` more, since it is paid for anyway. */
  signal: AbortSignal;
  graceMs: number;
  read(response: Response, tab: Tab): Promise<void>;
  /** Hears of each attempt that cost something, once that is stored. */
  onCharge(charge: Charge): void;
};

/** Sends a call within the endpoint's concurrency and the study's cap, retries it, and records its cost. */
export type Meter = (call: Call) => Promise<void>;

type Attempt = { tab: Tab; ms: number; failure?: Failure; cancelled: boolean };

type Limiter = Pick<Claim, 'worstUsd'> & {
  body(capUsd: number | null): Body;
  /** Whether the failure was about the limit in `sent`, and another is worth trying. */
  adapt(failure: Failure, sent: Body): boolean;
};

/** A limit of Belay's own is lowered to this before a server's complaint about it is believed. */
const LOWEST_LIMIT = 256;

async function attempt(call: Call, body: Body, timeoutMs: number, shutdown: AbortSignal): Promise<Attempt> {
  const tab: Tab = { requestBytes: Buffer.byteLength(JSON.stringify(body)), usage: null, length: null };
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  const timers = [setTimeout(cancel, timeoutMs)];
  const listeners = [
    onAbort(call.signal, () => timers.push(setTimeout(cancel, call.graceMs))),
    onAbort(shutdown, cancel),
  ];
  const started = performance.now();
  let failure: Failure | undefined;
  try {
    const { path, headers } = call;
    await call.read(await call.connection.send({ path, body, headers, signal: controller.signal }), tab);
  } catch (error) {
    if (controller.signal.aborted)
      failure = new Failure('passing', `took over ${figure(timeoutMs / 1000)} s`);
    else if (error instanceof Failure) failure = error;
    else failure = new Failure('passing', `sent a broken reply: ${rootCause(error)}`);
  }
  for (const timer of timers) clearTimeout(timer);
  for (const listener of listeners) listener[Symbol.dispose]();
  return { tab, ms: performance.now() - started, failure, cancelled: !!failure && controller.signal.aborted };
}

function priceFor({ model, connection, body }: Call): Price {
  return priceOf(model, connection.baseUrl, body.service_tier);
}

/** Where the server may have charged and did not say how much, a capped study pays the worst case. */
function chargeFor(call: Call, grant: Grant, { tab, ms, cancelled }: Attempt): Charge | undefined {
  if (call.path === '/messages/count_tokens' || (!tab.usage && tab.length === null && !cancelled)) return;
  const usage = tab.usage ?? guessUsage(tab.requestBytes, tab.length ?? 0);
  const usd = tab.usage || grant.capUsd === null ? priceFor(call)(usage) : grant.usd;
  return { tokens: { input: usage.input, output: usage.output }, usd, ms };
}

/** The output limit of one call, which bends to what its server says of it. */
function limiter(call: Call, habits: Habits): Limiter {
  const price = priceFor(call);
  const outputs = outputsOf(call.path, call.body);
  const own = ownLimit(call.body);
  const chosen = Math.min(own ?? Infinity, call.model.maxTokens ?? Infinity);
  let ceiling = Infinity;
  const limitUnder = (capUsd: number | null): number =>
    chosen < Infinity || capUsd === null ? chosen : Math.min(ceiling, outputLimit(price, call.role, capUsd));
  return {
    worstUsd(capUsd: number): number {
      if (call.path === '/messages/count_tokens') return 0;
      const usd = worstCase(
        price,
        Buffer.byteLength(JSON.stringify(call.body)),
        outputs * limitUnder(capUsd),
      );
      if (usd === null) throw new Outage(unknownPrice(call.model.model));
      return usd;
    },
    body(capUsd: number | null): Body {
      const limit = limitUnder(capUsd);
      const untouched = outputs === 0 || limit === Infinity || (capUsd === null && limit === own);
      return untouched ? call.body : withLimit(call.body, habits.limitField, limit);
    },
    adapt({ kind, message }: Failure, sent: Body): boolean {
      if (sent === call.body || kind === 'passing' || kind === 'account') return false;
      if ('max_tokens' in sent && /use .?max_completion_tokens/i.test(message)) {
        habits.limitField = 'max_completion_tokens';
        return true;
      }
      ceiling = Math.floor((ownLimit(sent) ?? 0) / 2);
      return (
        chosen === Infinity && ceiling >= LOWEST_LIMIT && /max_\w*tokens|in the completion/i.test(message)
      );
    },
  };
}

/** Rejects with the last Failure, CapReached, an Outage for an unknown price, or the signal's reason. */
export function openMeter(ledger: Ledger, timing: Timing, shutdown: AbortSignal): Meter {
  const known = new LRUCache<string, Habits>({ max: 1000 });
  return async (call) => {
    const { connection, studyId, closing, model, signal } = call;
    const kind = JSON.stringify([connection.baseUrl, call.path, model.model, call.role, studyId]);
    const habits = known.get(kind) ?? newHabits(limitField(call.path, connection.baseUrl));
    known.set(kind, habits);
    const limit = limiter(call, habits);
    const { name: endpoint, concurrency } = connection;
    const history = { attempts: 0, timeouts: 0 };
    for (;;) {
      const ticket = await ledger(
        { endpoint, concurrency, studyId, closing, worstUsd: limit.worstUsd },
        signal,
      );
      const body = limit.body(ticket.capUsd);
      const timeoutMs = model.timeout ? toMs(model.timeout) : patienceMs(habits, history.timeouts);
      const result = await attempt(call, body, timeoutMs, shutdown);
      const { failure, tab } = result;
      const charge = chargeFor(call, ticket, result);
      history.attempts += 1;
      history.timeouts += Number(result.cancelled);
      const final = tab.relayed || shutdown.aborted;
      const delayMs = failure && !final ? retryDelayMs(failure, history, timing) : null;
      // The slot is kept through the wait, so that an endpoint that asks for less gets less. A server error
      // does not ask that, and a batch of them would take turns at waiting for many minutes.
      const wait = delayMs !== null && sleep(delayMs, undefined, { signal }).catch(() => {});
      if (failure && !isServerError(failure)) await wait;
      await ticket.settle({ charge, reply: tab.reply });
      if (charge) call.onCharge(charge);
      await wait;
      if (!failure) {
        habits.replies += 1;
        habits.slowestMs = Math.max(habits.slowestMs, result.ms);
        return;
      }
      signal.throwIfAborted();
      if (final || (delayMs === null && !limit.adapt(failure, body))) throw failure;
    }
  };
}

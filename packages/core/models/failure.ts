import * as z from 'zod';
import { PassingOutage } from '../errors';
import { figure } from '../format';

/** The study's dollar cap has no room for a call. This ends spending; it is nobody's fault. */
export class CapReached extends Error {
  override name = 'CapReached';
}

/** The endpoint works but will not serve this one request, so the fault is the candidate's. */
export class RequestRefused extends Error {
  override name = 'RequestRefused';
}

export class ContextOverflow extends RequestRefused {
  override name = 'ContextOverflow';
}

/** Every try got a server error: the endpoint is down, or this one request breaks it. */
export class ServerError extends PassingOutage {}

export function capReached(worstUsd: number, leftUsd: number): CapReached {
  const left = figure(Math.max(0, leftUsd), 2);
  return new CapReached(
    `The dollar cap is reached: the next call may cost $${figure(worstUsd, 2)}, and $${left} is left for it.`,
  );
}

/**
 * `passing` may end by itself; `account` is a key or a quota; `setting` is a model or a parameter that
 * the server does not take; `overflow` and `refused` concern one request.
 */
export type FailureKind = 'passing' | 'account' | 'setting' | 'overflow' | 'refused';

/** One attempt that brought no usable reply. */
export class Failure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly answer?: { status: number; body: unknown; retryAfterMs: number | null },
  ) {
    super(message);
  }
}

/** Whether one request alone may cause it, as by outlasting a proxy's patience. A 503 speaks of the endpoint. */
export function isServerError({ answer }: Failure): boolean {
  return [500, 502, 504].includes(answer?.status ?? 0);
}

const Detail = z.object({ message: z.string(), code: z.unknown().optional() });
const OnlyError = z.object({ error: Detail });
const ErrorBody = z.union([
  OnlyError.transform(({ error }) => error),
  z.object({ error: z.string() }).transform(({ error }) => ({ message: error, code: null })),
  Detail,
]);

/** A failed reply in the Responses protocol, streamed or whole, repeats the request's instructions around its error. */
const FailedResponse = z.union([
  z.object({ response: OnlyError }).transform(({ response }) => response),
  OnlyError.extend({ object: z.literal('response') }),
]);

const NO_CREDIT =
  /insufficient_quota|credit balance|insufficient (credits|balance)|billing_hard_limit|API usage limits/i;
const BAD_KEY = /invalid.api.key|api.key.(not.valid|invalid)|incorrect api key|authentication_error/i;
const TOO_LONG =
  /context.(length|size|window|limit)|(prompt|input|string) (is )?too long|request.too.large|too many (input )?tokens|input token count/i;
const FLAGGED = /moderation|flagged|content.(filter|policy|management)/i;
const BAD_SETTING =
  /unsupported.(parameter|value)|max_(completion_)?tokens|temperature|model.not.found|(unknown|invalid|not a valid) model/i;

function kindOf(status: number, text: string, mayWait: boolean): FailureKind {
  if (NO_CREDIT.test(text)) return mayWait ? 'passing' : 'account';
  if (status === 401 || status === 402 || BAD_KEY.test(text)) return 'account';
  // A rate limit may speak of too many tokens, and means per minute.
  if (status === 429) return /request too large/i.test(text) ? 'overflow' : 'passing';
  if (status === 413 || TOO_LONG.test(text)) return 'overflow';
  if (status >= 500 || status === 408 || status === 409) return 'passing';
  if (FLAGGED.test(text)) return 'refused';
  if (status < 300) return 'passing';
  if (status === 403) return 'account';
  return (status === 400 || status === 422) && !BAD_SETTING.test(text) ? 'refused' : 'setting';
}

/** By their names in lower case. */
export type ResponseHeaders = Record<string, string | string[] | undefined>;

function retryAfterMs(headers: ResponseHeaders): number | null {
  const after = String(headers['retry-after'] ?? '');
  const readings = [
    Number.parseFloat(String(headers['retry-after-ms'])),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return readings.find(Number.isFinite) ?? null;
}

/** Reads an error answer. OpenRouter sends some as HTTP 200, with the real status as their code. */
export function failureOf(httpStatus: number, body: unknown, headers: ResponseHeaders): Failure {
  // The request's own words must not decide the kind, and OpenRouter quotes some as `flagged_input`.
  const complaint = FailedResponse.safeParse(body).data ?? body;
  const text =
    typeof complaint === 'string'
      ? complaint
      : JSON.stringify(complaint, (key, value) => (key === 'flagged_input' ? null : value));
  const detail = ErrorBody.safeParse(complaint).data;
  const code = Number(detail?.code);
  const status = httpStatus < 300 && code >= 400 && code < 600 ? code : httpStatus;
  const wait = retryAfterMs(headers);
  const message = `answered ${status}: ${(detail?.message ?? text).trim() || 'no details'}`;
  return new Failure(kindOf(status, text, wait !== null), message, { status, body, retryAfterMs: wait });
}

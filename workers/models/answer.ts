import * as z from 'zod';
import { Outage, PassingOutage } from '#core/errors';
import { head } from '#core/format';
import {
  ContextOverflow,
  Failure,
  failureOf,
  isServerError,
  RequestRefused,
  ServerError,
} from '#core/models/failure';
import { readUsage } from '#core/models/usage';
import type { Connection, Response } from './connection';
import type { Tab } from './meter';

const Answer = z.looseObject({ error: z.unknown().optional(), usage: z.unknown().optional() });

const ADVICE = {
  account: 'Check its key and quota, then resume the study.',
  setting: "Check its base URL, and the model's name and settings.",
};

/** The JSON of a whole reply, its usage put on the tab. Throws a Failure for an error sent as HTTP 200. */
export function readAnswer(text: string, response: Response, tab: Tab): Record<string, unknown> {
  let answer: z.infer<typeof Answer>;
  try {
    answer = Answer.parse(JSON.parse(text));
  } catch {
    throw new Failure('passing', `sent a reply that is not a JSON object: ${text}`);
  }
  tab.usage = readUsage(answer.usage);
  if (answer.error) throw failureOf(response.status, answer, response.headers);
  return answer;
}

/** A sentence about a failure that is safe to store and show. */
export function describe(failure: Failure, connection: Connection): string {
  const what = head(connection.concealInError(failure.message).replace(/\s+/g, ' '), 500);
  return `The model endpoint ${connection.name} ${what.replace(/\.$/, '')}.`;
}

/** The error for the caller of a call that has failed for good. */
export function blame(failure: Failure, connection: Connection): Outage | RequestRefused {
  const what = describe(failure, connection);
  if (failure.kind === 'overflow') return new ContextOverflow(what);
  if (failure.kind === 'refused') return new RequestRefused(what);
  if (failure.kind === 'passing')
    return isServerError(failure) ? new ServerError(what) : new PassingOutage(what);
  return new Outage(`${what} ${ADVICE[failure.kind]}`);
}

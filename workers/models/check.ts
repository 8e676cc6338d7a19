import * as z from 'zod';
import { Refusal } from '#core/errors';
import { Failure } from '#core/models/failure';
import { isPriced, unknownPrice } from '#core/models/price';
import { nearest } from '#core/nearest';
import { Name } from '#core/study/fields';
import type { GatewaySpec } from '#core/study/model';
import { describe } from './answer';
import type { Connection } from './connection';

const TIMEOUT_MS = 15_000;
const MOST_MODELS = 2000;

const Listing = z.object({ data: z.array(z.object({ id: Name })) });

function problemOf(failure: Failure, connection: Connection): string | null {
  if (!failure.answer)
    return `${describe(failure, connection)} Check that it is running at ${connection.baseUrl}.`;
  // A restricted key may be allowed to chat and not to list.
  const restricted = failure.answer.status === 403 || /scope|permission/i.test(failure.message);
  return failure.kind === 'account' && !restricted
    ? `${describe(failure, connection)} Check its key, in Settings or OPENAI_API_KEY.`
    : null;
}

/** Asks for the list of models, which is free. Many servers lack it or list other names, which is no problem. */
export async function probe(connection: Connection): Promise<{ names: string[]; problem: string | null }> {
  const anthropic = new URL(connection.baseUrl).hostname === 'api.anthropic.com';
  try {
    const response = await connection.send({
      path: '/models',
      headers: anthropic ? { 'anthropic-version': '2023-06-01' } : {},
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const listed = Listing.safeParse(await response.body.json().catch(() => null)).data?.data ?? [];
    return { names: listed.slice(0, MOST_MODELS).map(({ id }) => connection.conceal(id)), problem: null };
  } catch (error) {
    if (error instanceof Failure) return { names: [], problem: problemOf(error, connection) };
    throw error;
  }
}

/** Gives a warning if the endpoint lists its models and this is none of them, which need not be a fault. */
export async function checkConnection(
  connection: Connection,
  { model, price }: GatewaySpec,
  capped: boolean,
): Promise<string | null> {
  if (capped && model && !isPriced({ model, price }, connection.baseUrl))
    throw new Refusal(unknownPrice(model));
  const { names, problem } = await probe(connection);
  if (problem) throw new Refusal(problem);
  if (!model || names.length === 0 || names.includes(model)) return null;
  return `The model endpoint ${connection.name} does not list "${model}". Check the name: the nearest that it lists is "${nearest(model, names)[0]}".`;
}

import { HTTPException } from 'hono/http-exception';
import { parse, serialize } from 'hono/utils/cookie';
import { LRUCache } from 'lru-cache';
import type { Holder } from '#core/roles';
import { sha256 } from '#store/blobs';
import { tokenHolder } from '#store/tokens';
import type { Instance } from './instance';
import { LOOPBACK } from './origin';

const THIRTY_DAYS = 30 * 86_400;
const WRONG_TOKENS_A_MINUTE = 20;
/** No generated token is shorter. */
const UNGUESSABLE_LENGTH = 32;

/** Next loads this module more than once in a process, and all copies must count together. */
const shared = globalThis as { belayWrongTokens?: LRUCache<string, true> };
shared.belayWrongTokens ??= new LRUCache({ max: WRONG_TOKENS_A_MINUTE, ttl: 60_000, ttlAutopurge: true });
const wrongTokens = shared.belayWrongTokens;

/** Cookies ignore ports, so each instance on a machine names its own. */
function cookieName(headers: Headers): string {
  return `belay-${sha256(headers.get('host') ?? '').slice(0, 8)}`;
}

/** The Set-Cookie value that signs a browser in, or out when there is no token. */
export function loginCookie({ publicUrl }: Instance, headers: Headers, token?: string): string {
  const proxied = !LOOPBACK.test(headers.get('host') ?? '') || headers.get('x-forwarded-proto') === 'https';
  return serialize(cookieName(headers), token ?? '', {
    httpOnly: true,
    sameSite: 'Lax',
    path: '/',
    maxAge: token ? THIRTY_DAYS : 0,
    secure: proxied && publicUrl?.startsWith('https:'),
  });
}

/**
 * Who holds this token; null when nobody does. Past the limit on wrong tokens, one short enough to be
 * guessed is refused even when it is right. Generated tokens go on working, so guessing locks nobody out.
 */
export async function signIn({ store, token }: Instance, offered: string): Promise<Holder | null> {
  const holder = await tokenHolder(store.db, token, offered);
  if (holder && offered.length >= UNGUESSABLE_LENGTH) return holder;
  if (wrongTokens.size >= WRONG_TOKENS_A_MINUTE) {
    throw new HTTPException(429, { message: 'Too many wrong tokens were tried. Try again in a minute.' });
  }
  if (!holder) wrongTokens.set(sha256(offered), true);
  return holder;
}

/** Who is asking, by bearer token or login cookie; null when nobody known. */
export async function identify(instance: Instance, headers: Headers): Promise<Holder | null> {
  const authorization = headers.get('authorization');
  const offered = authorization
    ? /^Bearer +(.+)$/i.exec(authorization)?.[1]
    : parse(headers.get('cookie') ?? '')[cookieName(headers)];
  return offered ? signIn(instance, offered) : null;
}

import { foreignness } from './api/origin';

/** A page asked for under a foreign name is refused. The API makes the same check, and takes larger bodies. */
export function proxy({ headers }: Request): Response | undefined {
  const refusal = foreignness(process.env.BELAY_URL, headers);
  return refusal ? new Response(refusal, { status: 403 }) : undefined;
}

export const config = { matcher: '/((?!api/|_next/static/).*)' };

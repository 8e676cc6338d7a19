export const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

/** Why a request is not taken as meant for us, or null. This stops DNS rebinding and requests from other sites. */
export function foreignness(publicUrl: string | undefined, headers: Headers): string | null {
  const host = headers.get('host') ?? '';
  const origin = headers.get('origin');
  const outside = publicUrl ? new URL(publicUrl) : undefined;
  const local = LOOPBACK.test(host);
  if (!local && host !== outside?.host) {
    return 'Belay does not answer to this host name. Set BELAY_URL to the address that people use.';
  }
  if (origin !== null && origin !== outside?.origin && !(local && origin === `http://${host}`)) {
    return 'Belay takes no requests from other sites.';
  }
  return null;
}

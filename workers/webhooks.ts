import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '#core/errors';
import { decrypt } from '#store/encryption';
import { log } from '#store/log';
import { claimDeliveries, type Due, settleDelivery } from '#store/steering/webhooks';
import type { Store } from '#store/store';

const POLL_MS = 1000;
const TIMEOUT_MS = 15_000;
const STOPPING_MS = 2000;

/** As Standard Webhooks has it. `timestamp` is in seconds. */
function signature(secret: string, id: string, timestamp: number, body: string): string {
  const key = Buffer.from(secret.replace('whsec_', ''), 'base64');
  return `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64')}`;
}

/** Why the message did not arrive, or null. */
async function post(
  store: Store,
  { id, body, url, secret }: Due,
  signal: AbortSignal,
): Promise<string | null> {
  const timestamp = Math.floor(Date.now() / 1000);
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(new Error('No answer came in time.')), TIMEOUT_MS);
  try {
    const response = await fetch(decrypt(store.secret, url), {
      method: 'POST',
      body,
      headers: {
        'content-type': 'application/json',
        'webhook-id': id,
        'webhook-timestamp': String(timestamp),
        'webhook-signature': signature(decrypt(store.secret, secret), id, timestamp, body),
      },
      redirect: 'manual',
      signal: AbortSignal.any([signal, abort.signal]),
    });
    await response.body?.cancel();
    return response.ok ? null : `The receiver answered ${response.status}.`;
  } catch (error) {
    return messageOf((error as Error).cause ?? error) || 'The receiver is out of reach.';
  } finally {
    clearTimeout(timer);
  }
}

/** Sends what is due until stopped, and once more then, since `belay run` stops as its study ends. */
export function startWebhooks(store: Store): { stop(): Promise<void> } {
  const [stopping, cutOff] = [new AbortController(), new AbortController()];
  async function sendDue(): Promise<void> {
    const due = await claimDeliveries(store.db);
    await Promise.all(
      due.map(async (message) =>
        settleDelivery(store.db, message, await post(store, message, cutOff.signal)),
      ),
    );
  }
  const sending = (async () => {
    for (let goesOn = true; goesOn; ) {
      goesOn = await sleep(POLL_MS, true, { signal: stopping.signal }).catch(() => false);
      await sendDue().catch((error) => log.debug(error, 'Webhooks wait for the database'));
    }
  })();
  return {
    async stop() {
      stopping.abort();
      const timer = setTimeout(() => cutOff.abort(new Error('The worker was stopping.')), STOPPING_MS);
      await Promise.race([sending, sleep(STOPPING_MS + 500, null, { ref: false })]);
      clearTimeout(timer);
    },
  };
}

import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { freshDatabase } from '#testing/store';
import { openQueues } from './queues';

const READY = Buffer.from('Z\0\0\0\x05I');
const FIELDS = 'SFATAL\0C57P01\0Mterminating connection due to administrator command\0\0';
const SHUTDOWN = Buffer.from(`E\0\0\0${String.fromCharCode(FIELDS.length + 4)}${FIELDS}`);

/** A relay to Postgres. Its `nth` connection is shut down in the very packet that says it is ready. */
async function shuttingDown(databaseUrl: string, nth: number) {
  const url = new URL(databaseUrl);
  const [port, relayed] = [Number(url.port), { connections: 0, struck: false }];
  const relay = createServer((client) => {
    const doomed = ++relayed.connections === nth;
    const server = connect(port, url.hostname).on('error', () => client.destroy());
    client.on('error', () => server.destroy()).pipe(server);
    server.on('end', () => client.end());
    server.on('data', (bytes) => {
      if (!doomed || !bytes.includes(READY)) return client.write(bytes);
      relayed.struck = true;
      client.end(Buffer.concat([bytes, SHUTDOWN]));
      server.destroy();
    });
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  onTestFinished(() => void relay.close());
  url.port = String((relay.address() as AddressInfo).port);
  return { url: url.href, relayed };
}

// An error that nobody hears fails the run.
test.for([1, 2, 3])('a consumer outlives a shutdown of Postgres as its connection %i opens', async (nth) => {
  const databaseUrl = await freshDatabase();
  const { url, relayed } = await shuttingDown(databaseUrl, nth);
  const [consuming, producing] = [openQueues({ databaseUrl: url }), openQueues({ databaseUrl })];
  onTestFinished(async () => void (await Promise.all([consuming.close(), producing.close()])));
  const handle = vi.fn(async () => {});

  consuming.consume('errands', 1, handle);
  await vi.waitFor(() => expect(relayed.struck).toBe(true), 20_000);
  producing.add('errands', [{ id: 'a' }, { id: 'b' }]);

  await vi.waitFor(() => expect(handle).toHaveBeenCalledTimes(2), 20_000);
});

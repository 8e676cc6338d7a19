import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { Outage, Refusal } from '#core/errors';
import { log } from '#store/log';
import { instanceSecret, ownerToken, packaged } from '../home';
import { LEAN_FLAGS } from './lean';

export type Address = { host: string; port: number };

const DEFAULT_PORT = 4545;
const PORT_PATIENCE_MS = 5000;
const RESTART_MS = 1000;

/** Ends the server with its parent, however that ends. */
const TIED = 'data:text/javascript,process.on("disconnect", () => process.exit())';

export function dashboardAddress(): Address {
  return { host: process.env.BELAY_HOST || '127.0.0.1', port: Number(process.env.PORT || DEFAULT_PORT) };
}

export async function checkAddress({ host, port }: Address): Promise<void> {
  if (!Number.isInteger(port) || port < 1 || port > 65_535)
    throw new Refusal('PORT must be a number from 1 to 65535.');
  const probe = createServer();
  // The dashboard of a server that has just been killed takes a moment to let go of the port.
  for (const deadline = Date.now() + PORT_PATIENCE_MS; !probe.listening; ) {
    await once(probe.listen(port, host), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
      if (code === 'EADDRINUSE' && Date.now() < deadline) return setTimeout(100);
      throw new Outage(
        `Cannot listen on ${host}:${port} (${code}). Choose another port, as in PORT=${port + 1}.`,
      );
    });
  }
  await once(probe.close(), 'close');
}

function spawnDashboard({ host, port }: Address, databaseUrl: string): ChildProcess {
  return spawn(process.execPath, [...LEAN_FLAGS, '--import', TIED, packaged('dist/web/apps/web/server.js')], {
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    detached: true,
    env: {
      // Else glibc keeps what a large response took, for each thread apart.
      MALLOC_MMAP_THRESHOLD_: '131072',
      ...process.env,
      HOSTNAME: host,
      PORT: String(port),
      DATABASE_URL: databaseUrl,
      BELAY_TOKEN: ownerToken(),
      BELAY_SECRET: instanceSecret(),
    },
  });
}

export type Dashboard = { untilHealthy(origin: string): Promise<void>; stop(): Promise<void> };

/** Once it has been healthy, it is started again whenever it ends. */
export function startDashboard(address: Address, databaseUrl: string): Dashboard {
  let server = spawnDashboard(address, databaseUrl);
  let ended = once(server, 'exit');
  let stopped = false;

  async function keepUp(): Promise<void> {
    for (;;) {
      const [status, signal] = await ended;
      if (!stopped) log.warn({ status, signal }, 'The dashboard ended, and is started again');
      await setTimeout(RESTART_MS, null, { ref: false });
      if (stopped) return;
      server = spawnDashboard(address, databaseUrl);
      ended = once(server, 'exit').catch(() => []);
    }
  }

  return {
    async untilHealthy(origin) {
      while (!(await fetch(`${origin}/api/health`).catch(() => null))?.ok) {
        if ((server.exitCode ?? server.signalCode) !== null)
          throw new Outage('The dashboard did not start; its output is above.');
        await setTimeout(25);
      }
      void keepUp();
    },
    async stop() {
      stopped = true;
      server.kill('SIGKILL');
      await ended;
    },
  };
}

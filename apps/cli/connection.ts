import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { Outage } from '#core/errors';
import { type Client, createClient } from '../web/api/client';
import { ownerToken, SERVER_FILE } from './home';

const ServerFile = z.object({ url: z.string(), token: z.string(), pid: z.number() });
export type ServerFile = z.infer<typeof ServerFile>;

export type Connection = {
  client: Client;
  /** Null when the services are this command's own. */
  serverUrl: string | null;
  /** Lets this command's own worker take a study's steps. */
  advance(id: string): void;
  close(): Promise<void>;
};

/** The server of this data folder, if it is up. */
export async function localServer(): Promise<ServerFile | null> {
  try {
    const server = ServerFile.parse(JSON.parse(await readFile(SERVER_FILE, 'utf8')));
    process.kill(server.pid, 0);
    return (await fetch(`${server.url}/api/health`)).ok ? server : null;
  } catch {
    return null;
  }
}

/** The server at BELAY_URL, or that of this data folder; else null. */
export async function connectToServer(): Promise<Connection | null> {
  const remote = process.env.BELAY_URL;
  const server =
    (await localServer()) ?? (remote ? { url: new URL(remote).origin, token: ownerToken() } : null);
  if (!server) return null;
  const send = (url: string, init?: RequestInit): Promise<Response> =>
    fetch(url, init).catch(() => {
      throw new Outage(`The server at ${server.url} does not answer.`);
    });
  const client = createClient(server.url, send, {
    authorization: `Bearer ${process.env.BELAY_TOKEN || server.token}`,
  });
  return { client, serverUrl: server.url, advance: () => {}, close: async () => {} };
}

/** The same API, served inside this process by services that end with it. */
async function connectToOwnServices(): Promise<Connection> {
  const only: string[] = [];
  const { launchServices } = await import('./services/launch');
  const [{ store, stop }, { api }] = await Promise.all([
    launchServices({ only, namespace: `belay-${crypto.randomUUID().slice(0, 8)}` }),
    import('../web/api/api'),
  ]);
  const token = ownerToken();
  const client = createClient('http://localhost', (url, init) => api.request(url, init, { store, token }), {
    host: 'localhost',
    authorization: `Bearer ${token}`,
  });
  return { client, serverUrl: null, advance: (id) => only.push(id), close: stop };
}

export async function withConnection<Result>(
  work: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const connection = (await connectToServer()) ?? (await connectToOwnServices());
  try {
    return await work(connection);
  } finally {
    await connection.close();
  }
}

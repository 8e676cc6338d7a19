import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough, pipeline, type Readable } from 'node:stream';
import { Server as ProxyServer, RequestError } from 'proxy-chain';
import { getProxyForUrl } from 'proxy-from-env';
import { Outage } from '#core/errors';
import { shellWord } from '#core/shell';
import type { SandboxSpec } from '#core/study/sandbox';
import type { Service } from './launcher';
import type { Mount } from './types';

/** The ways out of a sandbox that has no network: one Unix socket for each port that it may use. */
export type Network = {
  /** The ports of the worker's loopback that the command uses directly, where that is shared. */
  loopbackPorts: number[];
  mounts: Mount[];
  env: Record<string, string>;
  /** Runs inside the sandbox, and joins its loopback ports to the sockets. */
  relays: Service[];
  /** A line for each host refused, since most clients hide a proxy's reason. */
  refusals: Readable;
  close: () => Promise<void>;
};

const SOCKETS = '/belay/sockets';
const RELAY_READY = '/dev/.relay-ready';
const FIRST_OPEN_PORT = 1024;
const FIRST_PROXY_PORT = 31_280;
const MOST_CONNECTIONS = 512;
const MOST_REFUSALS_TOLD = 20;

/** Holds no single quote, as it goes to the shell between two. Node takes IPv6 for localhost where there is any. */
const RELAY = `
const fs = require("fs"), net = require("net"), { once } = require("events"), { pipeline } = require("stream");
const options = { allowHalfOpen: true, noDelay: true };
const listen = (port, host) => once(net.createServer(options, (inner) => {
  pipeline(inner, net.connect({ ...options, path: "${SOCKETS}/" + port }), inner, () => {});
}).listen(Number(port), host), "listening");
Promise.all(fs.readdirSync("${SOCKETS}").flatMap((port) => [listen(port, "127.0.0.1"), listen(port, "::1").catch(() => {})]))
  .then(() => fs.writeFileSync("${RELAY_READY}", ""));
`;

/** A name without a port allows 80 and 443; `*.example.com` allows what lies below example.com. */
export function allowsHost(hosts: string[], hostname: string, port: number): boolean {
  return hosts.some((host) => {
    const [name = '', named] = host.toLowerCase().split(':');
    const asked = hostname.toLowerCase();
    const matches = name.startsWith('*.') ? asked.endsWith(name.slice(1)) : asked === name;
    return matches && (named ? [Number(named)] : [80, 443]).includes(port);
  });
}

function forwardTo(port: number): (inner: Socket) => void {
  return (inner) => {
    const outer = connect({
      port,
      host: 'localhost',
      autoSelectFamily: true,
      allowHalfOpen: true,
      noDelay: true,
    });
    pipeline(inner, outer, inner, () => {});
  };
}

function proxyFor(hosts: string[], refusals: PassThrough): (inner: Socket) => void {
  const told = new Set<string>();
  const proxy = new ProxyServer({
    prepareRequestFunction: ({ hostname, port, isHttp }) => {
      const target = `${hostname}:${port}`;
      if (allowsHost(hosts, hostname, port)) {
        return { upstreamProxyUrl: getProxyForUrl(`${isHttp ? 'http' : 'https'}://${target}`) };
      }
      const reason = `Belay refused a connection: ${target} is not in sandbox.hosts.\n`;
      if (told.size < MOST_REFUSALS_TOLD && !told.has(target) && refusals.writable) {
        told.add(target);
        refusals.write(reason);
      }
      throw new RequestError(reason, 403);
    },
  });
  // proxy-chain drops a connection that has no address, as those of a Unix socket do not.
  return (inner) =>
    proxy.server.emit('connection', Object.defineProperty(inner, 'remoteAddress', { value: 'sandbox' }));
}

function proxyVariables(port: number): Record<string, string> {
  const url = `http://127.0.0.1:${port}`;
  const local = 'localhost,127.0.0.1,::1';
  return {
    ...{ HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: local },
    ...{ http_proxy: url, https_proxy: url, no_proxy: local },
    NODE_USE_ENV_PROXY: '1',
  };
}

/** Undefined when the spec names no port and no host. On macOS the loopback is shared, and nothing is relayed. */
export async function openNetwork(
  { ports = [], hosts = [] }: SandboxSpec,
  isShared = process.platform === 'darwin',
): Promise<Network | undefined> {
  if (ports.length + hosts.length === 0) return undefined;
  const privileged = ports.find((port) => port < FIRST_OPEN_PORT);
  if (privileged) {
    throw new Outage(
      `sandbox.ports names ${privileged}, but a sandbox cannot open ports below ${FIRST_OPEN_PORT}.`,
    );
  }
  const refusals = new PassThrough({ encoding: 'utf8' });
  const handlers = new Map((isShared ? [] : ports).map((port) => [port, forwardTo(port)]));
  let proxyPort = FIRST_PROXY_PORT;
  while (handlers.has(proxyPort)) proxyPort++;
  if (hosts.length > 0) handlers.set(proxyPort, proxyFor(hosts, refusals));

  const folder = await mkdtemp(join(tmpdir(), 'belay-'));
  const servers: Server[] = [];
  const connections = new Set<Socket>();
  const close = async (): Promise<void> => {
    for (const server of servers) server.close();
    for (const connection of connections) connection.destroy();
    refusals.end();
    await rm(folder, { recursive: true, force: true });
  };
  try {
    for (const [port, handle] of handlers) {
      const server = createServer({ allowHalfOpen: true }, (connection) => {
        connections.add(connection.on('close', () => connections.delete(connection)));
        handle(connection);
      });
      server.maxConnections = MOST_CONNECTIONS;
      servers.push(server);
      await once(
        server.listen(isShared ? { host: '127.0.0.1', port: 0 } : join(folder, String(port))),
        'listening',
      );
      if (isShared) proxyPort = (server.address() as AddressInfo).port;
    }
  } catch (error) {
    await close();
    throw error;
  }
  const env = hosts.length > 0 ? proxyVariables(proxyPort) : {};
  if (isShared) {
    const loopbackPorts = hosts.length > 0 ? [...ports, proxyPort] : ports;
    return { loopbackPorts, mounts: [], relays: [], env, refusals, close };
  }
  const node = shellWord(process.execPath);
  return {
    loopbackPorts: [],
    mounts: [{ kind: 'bind', source: folder, target: SOCKETS, writable: false }],
    env,
    relays: [
      {
        name: 'relay for ports and hosts',
        run: `unset NODE_OPTIONS NODE_EXTRA_CA_CERTS; cd / && exec ${node} -e '${RELAY}'`,
        ready: `test -e ${RELAY_READY}`,
      },
    ],
    refusals,
    close,
  };
}

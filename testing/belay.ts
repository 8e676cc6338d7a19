// The built product, as a user runs it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, vi } from 'vitest';
import { freePort } from '../apps/cli/services/postgres';
import { freshDatabase } from './store';

export const BELAY = resolve('dist/cli/belay.js');
const SETTINGS = /^(BELAY_|OPENAI_|DATABASE_URL$|REDIS_URL$|PORT$|NODE_ENV$)/;

/** Asking more often would take the processor from what is awaited. */
export function until(condition, timeout = 60_000) {
  return vi.waitFor(condition, { timeout, interval: 200 });
}

/**
 * An instance with a data folder and a database of its own, ended with the test. `env` adds to its
 * environment; `DATABASE_URL: ''` selects the embedded Postgres.
 */
export async function belayInstance(env = {}, cleanUp = onTestFinished, program = BELAY) {
  const home = mkdtempSync(join(tmpdir(), 'belay-home-'));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const token = 'test-token';
  const environment = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !SETTINGS.test(name))),
    BELAY_HOME: home,
    BELAY_TOKEN: token,
    PORT: String(port),
    DATABASE_URL: env.DATABASE_URL ?? (await freshDatabase()),
    ...env,
  };
  const children = [];
  cleanUp(async () => {
    await Promise.all(children.map((child) => child.stop()));
    await execa('sh', ['-c', 'chmod -R u+rwX "$0"; rm -rf "$0"', home]);
  });

  /** Starts a command that goes on until it is stopped. */
  function launch(args, extraEnv = {}) {
    const child = spawn(process.execPath, [program, ...args], { env: { ...environment, ...extraEnv } });
    const ended = once(child, 'exit');
    const handle = {
      child,
      ended,
      output: '',
      async stop(signal = 'SIGINT') {
        child.kill(signal);
        return (await ended)[0];
      },
    };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (handle.output += text));
    children.push(handle);
    return handle;
  }

  /** Calls /api/v1 with the token, and gives the response. */
  function request(method, path, body, headers = {}) {
    return fetch(`${url}/api/v1${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers },
    });
  }

  /** Like `request`, but expects success and gives the JSON. */
  async function api(method, path, body) {
    const response = await request(method, path, body);
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  /** Runs a command to its end; a failure is a result. */
  function cli(args, options = {}) {
    const settings = { env: environment, extendEnv: false, reject: false, stripFinalNewline: false };
    return execa(process.execPath, [program, ...args], { ...settings, ...options });
  }

  return {
    ...{ home, url, token, environment, launch, request, api, cli },
    loginLink: `${url}/login?token=${token}`,
    async start() {
      const server = launch(['start']);
      await until(() => expect(server.output).toContain('/login?token='));
      return server;
    },
    /** `belay run FILE --json`, which must finish. */
    async run(file) {
      const { exitCode, stdout, stderr } = await cli(['run', file, '--json']);
      expect(exitCode, stderr).toBe(0);
      return JSON.parse(stdout);
    },
    /** The result once the study is no longer running. */
    settled: (id) =>
      until(async () => {
        const result = await api('GET', `/studies/${id}`);
        expect(result.status).not.toBe('running');
        return result;
      }, 100_000),
  };
}

/** An instance whose server is up. */
export async function startBelay(env = {}, cleanUp = onTestFinished) {
  const belay = await belayInstance(env, cleanUp);
  return { ...belay, server: await belay.start() };
}

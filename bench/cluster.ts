// An instance made of the built product's processes, for runs that time or disturb it from outside.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { tail } from '#core/format';
import { remove } from '#workers/workspace/disk';
import { freePort } from '../apps/cli/services/postgres';
import { findProgram } from '../apps/cli/services/programs';

const BELAY = resolve('dist/cli/belay.js');
export const TOKEN = 'bench';

export type Member = {
  child: ChildProcess;
  /** The end of what it and its forerunners have printed. */
  output: string;
  stop(signal: NodeJS.Signals): Promise<void>;
  restart(signal: NodeJS.Signals): Promise<void>;
};

export type Cluster = {
  home: string;
  origin: string;
  databaseUrl(): string;
  redisUrl?: string;
  redis?: Member;
  belay(...args: string[]): Member;
  /** Runs a command that must succeed, and gives its stdout. */
  run(args: string[], env?: Record<string, string>): Promise<string>;
  /** Rejects while the server is down. A body is sent as JSON, unless it is a form. */
  request(method: string, path: string, body?: object): Promise<Response>;
  /** Waits out a server that is down. */
  read<Value>(path: string): Promise<Value>;
  /** Stops every member as Ctrl-C would. */
  stop(): Promise<void>;
  remove(): Promise<void>;
};

/** Waits for a value other than false; an error counts as false until the time is up. */
export async function until<Value>(
  what: string,
  look: () => Promise<Value | false>,
  ms = 180_000,
  everyMs = 200,
): Promise<Value> {
  let cause: unknown;
  for (const deadline = Date.now() + ms; Date.now() < deadline; await sleep(everyMs)) {
    const value = await look().catch((error: unknown) => {
      cause = error;
      return false as const;
    });
    if (value !== false) return value;
  }
  throw new Error(`Waited ${ms / 1000} s in vain for ${what}.`, { cause });
}

function launch(program: string, args: string[], env: NodeJS.ProcessEnv): Member {
  function start(): ChildProcess {
    const child = spawn(program, args, { env, detached: true });
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        member.output = tail(member.output + text, 20_000);
      });
    }
    return child;
  }
  const member: Member = {
    child: start(),
    output: '',
    async stop(signal) {
      if (member.child.kill(signal)) await once(member.child, 'exit');
    },
    async restart(signal) {
      await member.stop(signal);
      member.child = start();
    },
  };
  return member;
}

/** Its members share a data folder, and so the embedded Postgres. */
export async function openCluster(queue: 'postgres' | 'redis'): Promise<Cluster> {
  const home = mkdtempSync(join(tmpdir(), 'belay-cluster-'));
  const [port, redisPort] = [await freePort(), String(await freePort())];
  const redisUrl = queue === 'redis' ? `redis://127.0.0.1:${redisPort}` : undefined;
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, NODE_ENV: 'production' as const };
  const redisArgs = ['--port', redisPort, '--bind', '127.0.0.1', '--save', ''];
  const redis = redisUrl ? launch(findProgram('redis-server') ?? 'redis-server', redisArgs, env) : undefined;
  const settings = { ...env, BELAY_HOME: home, BELAY_TOKEN: TOKEN, PORT: String(port), REDIS_URL: redisUrl };
  const origin = `http://127.0.0.1:${port}`;
  const members: Member[] = [];
  // They are in groups of their own, which the end of the bench would not reach.
  process.on('exit', () => {
    for (const member of [...members, redis]) member?.child.kill('SIGINT');
  });

  async function request(method: string, path: string, body?: object): Promise<Response> {
    const isForm = body instanceof FormData;
    const response = await fetch(`${origin}/api/v1${path}`, {
      method,
      body: isForm ? body : body && JSON.stringify(body),
      headers: { authorization: `Bearer ${TOKEN}`, ...(!isForm && { 'content-type': 'application/json' }) },
      signal: AbortSignal.timeout(60_000),
    });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return response;
  }

  return {
    ...{ home, origin, redisUrl, redis, request },
    databaseUrl: () => readFileSync(join(home, 'postgres/url'), 'utf8'),
    run: async (args, more) =>
      (await execa(process.execPath, [BELAY, ...args], { env: { ...settings, ...more }, extendEnv: false }))
        .stdout,
    belay(...args) {
      const member = launch(process.execPath, [BELAY, ...args], settings);
      members.push(member);
      return member;
    },
    read: (path) => until(path, async () => (await request('GET', path)).json()),
    async stop() {
      for (const { child } of members) child.kill('SIGCONT');
      await Promise.all(members.map((member) => member.stop('SIGINT')));
      await redis?.stop('SIGKILL');
    },
    remove: () => remove(home),
  };
}

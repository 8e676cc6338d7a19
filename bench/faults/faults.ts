import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { withClient } from '#store/database';
import { openQueues } from '#store/queues';
import { descendantsOf, processesMentioning } from '#testing/processes';
import { remove } from '#workers/workspace/disk';
import { textOf } from '#workers/workspace/sandbox/access';
import type { Cluster, Member } from '../cluster';

export type Scene = { cluster: Cluster; server: Member; worker: Member; chance(): number };

/** `kills` for one that ends a process. `strike` is false when its victim was not there. */
export type Fault = { name: string; weight: number; kills: boolean; strike(scene: Scene): Promise<unknown> };

function signal(pids: number[], name: NodeJS.Signals): boolean {
  return (
    pids.filter((pid) => {
      try {
        return process.kill(pid, name);
      } catch {
        return false;
      }
    }).length > 0
  );
}

/** The cluster's own processes, known by its folder, whose command line holds `text`. */
function running({ cluster }: Scene, text: string): number[] {
  return processesMentioning(cluster.home).filter((pid) => textOf(`/proc/${pid}/cmdline`).includes(text));
}

const postgres = (scene: Scene): number[] => running(scene, 'bin/postgres\0-D');

async function killEverything(scene: Scene): Promise<void> {
  const { server, worker } = scene;
  const below = [server, worker].flatMap(({ child }) => descendantsOf(child.pid ?? 0));
  signal([...below, ...running(scene, 'keeper.js'), ...postgres(scene)], 'SIGKILL');
  await Promise.all([server.restart('SIGKILL'), worker.restart('SIGKILL')]);
}

async function emptyQueue(scene: Scene): Promise<void> {
  const { redisUrl } = scene.cluster;
  if (!redisUrl)
    return withClient(
      scene.cluster.databaseUrl(),
      async (client) => void (await client.query('DELETE FROM bullmq.job')),
    );
  const redis = new Redis(redisUrl).on('error', () => {});
  await redis.flushall().finally(() => redis.disconnect());
}

async function deliverAgain(scene: Scene): Promise<void> {
  const queues = openQueues({ databaseUrl: scene.cluster.databaseUrl(), redisUrl: scene.cluster.redisUrl });
  await withClient(scene.cluster.databaseUrl(), async (client) => {
    const { rows } = await client.query('SELECT "studyId", number FROM "Step"');
    queues.add('steps', [...rows, ...rows]);
  }).finally(() => queues.close());
}

/** From 2 to 22 seconds, so that some freezes end before the worker is taken for lost and some after. */
async function freeze({ worker: { child }, chance }: Scene): Promise<void> {
  child.kill('SIGSTOP');
  await sleep(2000 + 20_000 * chance());
  child.kill('SIGCONT');
}

function kill(name: string, weight: number, strike: (scene: Scene) => unknown): Fault {
  return { name, weight, kills: true, strike: async (scene) => strike(scene) };
}

export const FAULTS: Fault[] = [
  kill('kill the worker', 8, ({ worker }) => worker.restart('SIGKILL')),
  kill('stop the worker', 2, ({ worker }) => worker.restart('SIGTERM')),
  kill('kill the server', 3, ({ server }) => server.restart('SIGKILL')),
  kill('kill everything', 1, killEverything),
  kill('kill the dashboard', 2, (scene) => signal(running(scene, 'next-server'), 'SIGKILL')),
  kill('kill Postgres', 3, (scene) => signal(postgres(scene), 'SIGKILL')),
  kill('restart Postgres', 3, (scene) => signal(postgres(scene), 'SIGINT')),
  kill('kill the keeper', 2, (scene) => signal(running(scene, 'keeper.js'), 'SIGKILL')),
  kill('kill Redis', 3, ({ cluster }) => cluster.redis?.restart('SIGKILL') ?? false),
  { name: 'empty the queue', weight: 2, kills: false, strike: emptyQueue },
  { name: 'deliver jobs again', weight: 2, kills: false, strike: deliverAgain },
  {
    name: 'delete the checkouts',
    weight: 2,
    kills: false,
    strike: ({ cluster }) => remove(join(cluster.home, 'work')),
  },
  { name: 'freeze the worker', weight: 1, kills: false, strike: freeze },
];

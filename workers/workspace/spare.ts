// A sandbox takes longer to start than a quick command to run. So when one command comes in quick succession,
// the next sandbox is started between two runs, and the tree is written into it once that is known.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import deferred from 'p-defer';
import { remove } from './disk';
import { markWhole } from './intact';
import { isWithin } from './sandbox/access';
import { runGuarded } from './sandbox/guard';
import { runSandboxed, startAhead, usesRuntime } from './sandbox/sandbox';
import { CHECKOUT, type Mount } from './sandbox/types';
import { holding, newTemporary } from './scratch';
import { type Ground, layOut, type Site } from './site';
import type { Command } from './types';

/** How soon a command must come again, and how long a spare may take to start. */
const QUICK_MS = 1000;
/** Time for the last run's result to go out, so that its spare is started while the worker waits for Postgres. */
const YIELD_MS = 3;

/** `siteFor` gives nothing if its sandbox has failed. `release` ends it, and has its folder cleared away. */
type Spare = { siteFor(command: Command): Promise<Site | undefined>; release(): void };

const clearing = new Set<Promise<void>>();
const spent: string[] = [];
let sweptAt = 0;

/** One `rm` serves all the spares of a second, as it costs more to start than a folder does to remove. */
async function sweep(): Promise<void> {
  const folders = spent.splice(0);
  if (folders.length === 0) return;
  sweptAt = performance.now();
  await runGuarded(['rm', '-rf', ...folders]);
  for (const folder of folders.filter(existsSync)) await remove(folder);
}

/** Starts a sandbox in `folder`, and offers it until it is released. */
async function standBy(
  { ground, like, folder }: { ground: Ground; like: Command; folder: string },
  offer: (siteFor: Spare['siteFor']) => Promise<void>,
): Promise<void> {
  const checkWhole = markWhole(folder);
  const { checkout, requestFor } = await layOut(ground, folder);
  if (checkout.mount.kind !== 'overlay') return;
  const sandbox = await startAhead(requestFor(like));
  await offer(async (command) => {
    const root = await sandbox.root(QUICK_MS);
    if (!root) return undefined;
    // The layers of a mounted overlay may only be changed through it.
    const top = root + CHECKOUT;
    const mount: Mount = { kind: 'bind', source: top, target: CHECKOUT, writable: true };
    return {
      checkout: { ...checkout, top, mount },
      run: () => runSandboxed(requestFor(command), sandbox).finally(checkWhole),
    };
  });
  await sandbox.dismiss();
}

function openSpare(ground: Ground, like: Command): Spare {
  const offered = deferred<Spare['siteFor'] | undefined>();
  const released = deferred<void>();
  const asked = deferred<void>();
  let used = false;
  async function live(): Promise<void> {
    await Promise.race([sleep(YIELD_MS), asked.promise]);
    const folder = newTemporary(ground.root);
    await holding(folder, () =>
      standBy({ ground, like, folder }, (siteFor) => {
        offered.resolve(siteFor);
        return released.promise;
      }),
    ).finally(() => {
      spent.push(folder);
      if (!used || performance.now() - sweptAt > QUICK_MS) return sweep();
    });
  }
  const cleared = live()
    // The run that finds no spare meets the same fault, and reports it.
    .catch(() => {})
    .finally(() => offered.resolve(undefined));
  return {
    async siteFor(command) {
      used = true;
      asked.resolve();
      return (await offered.promise)?.(command);
    },
    release() {
      released.resolve();
      clearing.add(cleared);
      void cleared.then(() => clearing.delete(cleared));
    },
  };
}

/** All that is fixed when a sandbox starts; undefined for a command whose mounts are its own, or cover the tree. */
function shapeOf(
  { prepared }: Ground,
  { run, stdin, files = {}, mounts = [], sandbox }: Command,
): string | undefined {
  const { ports = [], hosts = [], caches = [], readOnly = [] } = sandbox;
  const own = Object.keys(files).length + mounts.length + ports.length + hosts.length;
  if (usesRuntime() || own > 0 || [...caches, ...readOnly].some((path) => isWithin(path, CHECKOUT))) return;
  // The folder may have been discarded and made again.
  const inode = statSync(join(prepared, 'checkout'), { throwIfNoEntry: false })?.ino;
  return JSON.stringify([prepared, inode, run, Boolean(stdin), sandbox]);
}

/** The shapes that have just begun to run, or have a spare waiting. */
const recent = new LRUCache<string, { spare?: Spare }>({
  max: 4,
  ttl: QUICK_MS,
  ttlAutopurge: true,
  dispose: ({ spare }) => spare?.release(),
});

export async function dismissSpares(): Promise<void> {
  recent.clear();
  await Promise.all(clearing);
  await sweep();
}

/** Gives `use` a spare site for the command, if there is one. */
export async function withSpare<Result>(
  ground: Ground,
  command: Command,
  use: (site: Site | undefined) => Promise<Result>,
): Promise<Result> {
  // Clearing away after an earlier run must not slow this one.
  await Promise.all(clearing);
  const shape = shapeOf(ground, command);
  if (!shape) return use(undefined);
  const last = recent.get(shape);
  const spare = last?.spare;
  delete last?.spare;
  recent.set(shape, {});
  const result = await Promise.resolve(spare?.siteFor(command))
    .then(use)
    .finally(() => spare?.release());
  const latest = recent.get(shape);
  if (last && latest && !latest.spare) recent.set(shape, { spare: openSpare(ground, command) });
  return result;
}

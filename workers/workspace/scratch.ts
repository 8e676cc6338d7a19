import { existsSync, mkdirSync, mkdtempSync, statSync, utimesSync } from 'node:fs';
import { readFile, rename, utimes, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { untilAborted } from '../abort';
import { remove } from './disk';
import { recordCensus, unlessDeleted } from './intact';
import { entriesOf } from './sandbox/access';

const MAX_KEPT_KILOBYTES = 20 * 2 ** 20;
const MAX_KEPT = 50;

/** A folder in use is touched this often, which is how other processes know to leave it alone. */
const HEARTBEAT_MS = 60_000;
const IDLE_MS = 10 * HEARTBEAT_MS;

const building = new Map<string, Promise<unknown>>();

function idleMs(path: string): number {
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
}

/** Keeps a folder from being cleared away while `use` runs. */
export async function holding<Result>(path: string, use: () => Promise<Result>): Promise<Result> {
  const heartbeat = setInterval(() => utimes(path, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS);
  try {
    return await use();
  } finally {
    clearInterval(heartbeat);
  }
}

/** An empty folder that only this user can enter. */
export function newTemporary(root: string): string {
  const parent = resolve(root, 'temporary');
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  return mkdtempSync(`${parent}/`);
}

/** Lends such a folder. */
export async function withTemporary<Result>(
  root: string,
  use: (path: string) => Promise<Result>,
): Promise<Result> {
  const path = newTemporary(root);
  try {
    return await holding(path, () => use(path));
  } finally {
    await remove(path);
  }
}

/** A kept folder leaves in one step, so nobody finds half of it. Another process may have been first. */
export function discard(root: string, path: string): Promise<void> {
  return withTemporary(root, (bin) => rename(path, join(bin, 'old')).catch(() => {}));
}

async function kilobytesIn(path: string): Promise<number> {
  return Number.parseInt((await execa('du', ['-sk', path], { reject: false })).stdout, 10) || 0;
}

/** Removes the least recently used folders past the limits, and what killed workers left. */
export async function clearAway(root: string): Promise<void> {
  const inside = async (name: string): Promise<string[]> => entriesOf(resolve(root, name));
  for (const path of await inside('temporary')) if (idleMs(path) > IDLE_MS) await remove(path);
  const kept = (await inside('kept')).map((path) => ({ path, idle: idleMs(path) }));
  let kilobytes = 0;
  for (const [rank, { path }] of kept.sort((first, second) => first.idle - second.idle).entries()) {
    kilobytes += Number(await readFile(join(path, 'kilobytes'), 'utf8').catch(() => 0));
    // Caches alone grow after a folder is made.
    if (existsSync(join(path, 'caches'))) kilobytes += await kilobytesIn(join(path, 'caches'));
    if (rank < MAX_KEPT && kilobytes <= MAX_KEPT_KILOBYTES) continue;
    if (idleMs(path) > IDLE_MS) await discard(root, path);
  }
}

async function publish(
  root: string,
  path: string,
  fill: (draft: string) => Promise<boolean>,
): Promise<boolean> {
  return withTemporary(root, async (draft) => {
    if (!(await unlessDeleted(draft, () => fill(draft)))) return false;
    recordCensus(draft);
    await writeFile(join(draft, 'kilobytes'), String(await kilobytesIn(draft)));
    mkdirSync(resolve(root, 'kept'), { recursive: true, mode: 0o700 });
    await rename(draft, path).catch((error: unknown) => {
      if (!existsSync(path)) throw error;
    });
    await clearAway(root);
    return true;
  });
}

/**
 * The folder kept under `key`. If there is none, `fill` makes it, and it appears whole or not at all;
 * null when `fill` answers false. One caller in a process fills at a time; among processes the first wins.
 */
export async function keptFolder(
  root: string,
  key: string,
  fill: (draft: string) => Promise<boolean>,
  signal?: AbortSignal,
): Promise<string | null> {
  const path = resolve(root, 'kept', key);
  while (!existsSync(path)) {
    signal?.throwIfAborted();
    const other = building.get(path);
    if (other) {
      await (signal ? untilAborted(other, signal) : other).catch(() => {});
      continue;
    }
    const own = publish(root, path, fill).finally(() => building.delete(path));
    building.set(path, own);
    if (!(await own)) return null;
  }
  utimesSync(path, new Date(), new Date());
  return path;
}

import { readdir, readFile, statfs } from 'node:fs/promises';
import { totalmem } from 'node:os';
import bytes from 'bytes';
import { sum } from 'simple-statistics';
import { count } from '#core/format';
import type { SandboxSpec } from '#core/study/sandbox';
import { toBytes } from '#core/study/units';

/** Memory and output are in bytes. */
export type Limits = { memory: number; processes: number; output: number };

/** Looks at a sandbox once, and names the limit that it has passed, if any. */
export type Inspect = (limits: Limits) => Promise<string | undefined>;

type Watcher = { onBreach: (failure: string) => void; onBlind: (cause: unknown) => void };

const WATCH_EVERY_MS = 100;
/** One look may fail because the sandbox ends in the middle of it. */
const MOST_MISSES = 5;
/** Output is held as one string, and V8 allows those about 512 MB. */
const MOST_OUTPUT = toBytes('500MB');
const FOLDERS_IN_MEMORY = ['tmp', 'dev'];

let defaultMemory: number | undefined;

export function limitsOf(spec: SandboxSpec): Limits {
  defaultMemory ??= Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2;
  return {
    memory: spec.memory ? toBytes(spec.memory) : defaultMemory,
    processes: spec.processes ?? 1024,
    output: Math.min(MOST_OUTPUT, toBytes(spec.output ?? '64MB')),
  };
}

export function breachOf(limit: keyof Limits, limits: Limits): string {
  const amount = limits[limit];
  const phrases = {
    memory: `used more than ${bytes(amount)} of memory`,
    processes: `ran more than ${count(amount, 'process', 'processes')} at once`,
    output: `printed more than ${bytes(amount)}`,
  };
  return `${phrases[limit]} (sandbox.${limit} raises the limit)`;
}

/** Zero for a process that has just ended. */
async function bytesIn(file: string, fields: RegExp): Promise<number> {
  const text = await readFile(file, 'utf8').catch(() => '');
  return 1024 * sum([...text.matchAll(fields)].map((match) => Number(match[1])));
}

function resident(process: string): Promise<number> {
  return bytesIn(`${process}/status`, /^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm);
}

/** Counts pages that forked processes share once. It is slow to read, so it only confirms a breach. */
async function proportional(process: string): Promise<number> {
  const share = await bytesIn(`${process}/smaps_rollup`, /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+)/gm);
  return share || resident(process);
}

/** Looks through the /proc of the sandbox whose first process is `init`. */
export async function findBreach(init: number, limits: Limits): Promise<string | undefined> {
  const root = `/proc/${init}/root`;
  const processes = (await readdir(`${root}/proc`))
    .filter((name) => /^\d+$/.test(name) && name !== '1')
    .map((pid) => `${root}/proc/${pid}`);
  if (processes.length > limits.processes) return breachOf('processes', limits);
  const folders = await Promise.all(FOLDERS_IN_MEMORY.map((folder) => statfs(`${root}/${folder}`)));
  const stored = sum(folders.map(({ blocks, bfree, bsize }) => (blocks - bfree) * bsize));
  for (const measure of [resident, proportional]) {
    if (stored + sum(await Promise.all(processes.map(measure))) <= limits.memory) return undefined;
  }
  return breachOf('memory', limits);
}

/**
 * Watches a sandbox until the returned function is called.
 * An rlimit would not do: it holds per process, and breaks runtimes that reserve memory.
 */
export function watchLimits(inspect: Inspect, limits: Limits, watcher: Watcher): () => void {
  let watching = true;
  let misses = 0;
  const timer = setTimeout(async () => {
    try {
      const breach = await inspect(limits);
      misses = 0;
      if (watching && breach) watcher.onBreach(breach);
    } catch (error) {
      if (watching && ++misses >= MOST_MISSES) watcher.onBlind(error);
    }
    if (watching) timer.refresh();
  }, WATCH_EVERY_MS);
  return () => {
    watching = false;
    clearTimeout(timer);
  };
}

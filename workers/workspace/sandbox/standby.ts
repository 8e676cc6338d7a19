// A bwrap that has been spawned, and does nothing until it is given its options.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import type { Duplex, Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { LRUCache } from 'lru-cache';
import { tieToWorker } from './guard';
import { openInput, openPipe, strayDescriptors } from './pipes';

export const [CONTROL, INFO, FIRST_FILE] = [3, 5, 7];
const OPTIONS = 6;

/** What must be known to spawn one. The descriptors from FIRST_FILE on give the `texts`, then the files in `copies`. */
export type Shape = { program: string; command: string[]; texts: string[]; copies: string[]; stdin?: string };

export type Standby = { child: ChildProcess; stdout: Readable; stderr: Readable; services: Readable };

export function channel(child: ChildProcess, descriptor: number): Duplex {
  // A bwrap that fails early resets its channels; its stderr has the cause.
  return (child.stdio[descriptor] as Duplex).on('error', () => {});
}

/** If the worker dies first, it reads no options, and finds no program in its empty root. */
async function spawnStandby({ program, command, texts, ...shape }: Shape): Promise<Standby> {
  const [stdout, stderr, services] = await Promise.all([openPipe(), openPipe(), openPipe()]);
  const copies = shape.copies.map((path) => openSync(path, 'r'));
  const stdin = openInput(shape.stdin);
  const stdio: (number | 'pipe')[] = [
    stdin,
    stdout.writer,
    stderr.writer,
    'pipe',
    services.writer,
    'pipe',
    'pipe',
  ];
  stdio.push(...texts.map(() => 'pipe' as const), ...copies);
  for (const stray of strayDescriptors()) stdio[stray] ??= stdin;
  let child: ChildProcess;
  try {
    child = spawn(program, ['--args', String(OPTIONS), ...command], {
      // The sandbox can read its first process's environment.
      env: {},
      // Ctrl-C in the worker's terminal must not look like the command's own failure.
      detached: true,
      stdio: Array.from(stdio, (entry) => entry ?? 'ignore'),
    });
  } finally {
    for (const descriptor of [stdin, stdout.writer, stderr.writer, services.writer, ...copies])
      closeSync(descriptor);
  }
  await once(child, 'spawn');
  for (const [index, text] of texts.entries())
    channel(child, FIRST_FILE + index)
      .end(text)
      .resume();
  return { child, stdout: stdout.reader, stderr: stderr.reader, services: services.reader };
}

function dismiss({ child, ...outputs }: Standby): void {
  child.kill('SIGKILL');
  for (const output of Object.values(outputs)) output.resume();
}

/** The shapes launched in the last second, each with its spare if it came more than once. */
const recent = new LRUCache<string, { spare?: Promise<Standby | undefined> }>({
  max: 4,
  ttl: 1000,
  ttlAutopurge: true,
  dispose: ({ spare }) => void spare?.then((standby) => standby && dismiss(standby)),
});

export function dismissSpares(): void {
  recent.clear();
}

/**
 * A running bwrap. Forking the worker takes as long as bwrap's mounts do,
 * so for a command that comes in quick succession the next fork is made during those.
 */
export async function launch(shape: Shape, options: string[]): Promise<Standby> {
  const key = shape.stdin ? undefined : JSON.stringify(shape);
  const last = key ? recent.get(key) : undefined;
  const taken = last?.spare;
  delete last?.spare;
  const spare = await taken;
  const isAlive = spare?.child.exitCode === null && spare.child.signalCode === null;
  const standby = isAlive ? spare : await spawnStandby(shape);
  // First, since a bwrap that dies as it starts leaves a child that waits for ever.
  tieToWorker(standby.child);
  const told = finished(
    channel(standby.child, OPTIONS)
      .end(`${options.join('\0')}\0`)
      .resume(),
    { readable: false },
  );
  const next = told.then(() => last && spawnStandby(shape)).catch(() => undefined);
  if (key) recent.set(key, { spare: next });
  return standby;
}

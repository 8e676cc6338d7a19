import { type ChildProcess, execFile, type IOType, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chmodSync, closeSync, constants, openSync, readdirSync, unlinkSync, writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { LRUCache } from 'lru-cache';
import { textOf } from './access';

// Node gives a child sockets for its standard streams, and on a socket `echo > /dev/stderr` and
// `cat /dev/stdin` fail. So commands get real pipes and a real file.

/** Linux's flag for a handle that names a file without opening it. */
const O_PATH = 0o10000000;
const O_CLOEXEC = 0o2000000;

/** Handles of FIFOs that nobody has open. They are reused, as making one costs a process. */
const idle: number[] = [];

/** The worker's end of a pipe, and the descriptor for the other: close that once the child has started. */
export type Pipe = { stream: Socket; lent: Lent };

/** One of the worker's descriptors, which a child gets opened anew. */
export type Lent = { descriptor: number; to: 'read' | 'write' };

export function pathOf(descriptor: number): string {
  return `/proc/${process.pid}/fd/${descriptor}`;
}

function scratchPath(): string {
  return join(tmpdir(), `belay-${randomUUID()}`);
}

async function makeFifo(): Promise<number> {
  const path = scratchPath();
  await promisify(execFile)('/bin/sh', ['-c', 'command -p mkfifo -m 600 "$0"', path]);
  const handle = openSync(path, O_PATH);
  unlinkSync(path);
  return handle;
}

async function openFifo(): Promise<{ handle: number; reader: number; writer: number }> {
  const handle = idle.pop() ?? (await makeFifo());
  const path = pathOf(handle);
  // The last command could have changed the mode.
  chmodSync(path, 0o600);
  const reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  return { handle, reader, writer: openSync(path, constants.O_WRONLY) };
}

export async function openPipeFrom(): Promise<Pipe> {
  const { handle, reader, writer } = await openFifo();
  const stream = new Socket({ fd: reader, writable: false }).setEncoding('utf8');
  stream.on('close', () => (stream.readableEnded ? idle.push(handle) : closeSync(handle)));
  return { stream, lent: { descriptor: writer, to: 'write' } };
}

/** Close the stream only once every process that could read it is gone, as its FIFO is then used again. */
export async function openPipeTo(): Promise<Pipe> {
  const { handle, reader, writer } = await openFifo();
  // A child that fails early breaks the pipe; its stderr has the cause.
  const stream = new Socket({ fd: writer, readable: false }).on('error', () => {});
  stream.on('close', (broken) => (broken ? closeSync(handle) : idle.push(handle)));
  return { stream, lent: { descriptor: reader, to: 'read' } };
}

let strays: number[] | undefined;

/** Descriptors that the worker was started with, which a child would inherit unless they are replaced. */
function strayDescriptors(): number[] {
  strays ??= readdirSync('/proc/self/fd')
    .map(Number)
    .filter((descriptor) => {
      const flags = /^flags:\s+(\d+)/m.exec(textOf(`/proc/self/fdinfo/${descriptor}`))?.[1];
      return flags !== undefined && (Number.parseInt(flags, 8) & O_CLOEXEC) === 0;
    });
  return strays;
}

/** Starts a child with these streams and no others. On macOS, Node itself passes on none but those named. */
export function spawnBare(program: string, args: string[], streams: ('pipe' | 'ignore')[]): ChildProcess {
  const stdio: (IOType | number)[] = [...streams];
  const nothing = openInput();
  if (process.platform === 'linux') for (const stray of strayDescriptors()) stdio[stray] ??= nothing;
  const child = spawn(program, args, {
    cwd: '/',
    stdio: Array.from(stdio, (entry) => entry ?? 'ignore'),
    // Ctrl-C in the worker's terminal must not look like a command's own failure.
    detached: true,
    env: { PATH: '/usr/bin:/bin' },
  });
  closeSync(nothing);
  return child;
}

/** A descriptor from which `text` can be read, with no name left on disk; without one, /dev/null. */
export function openInput(text?: string): number {
  if (text === undefined) return openSync('/dev/null', 'r');
  const path = scratchPath();
  writeFileSync(path, text, { flag: 'wx', mode: 0o600 });
  const input = openSync(path, 'r');
  unlinkSync(path);
  return input;
}

const recurring = new LRUCache<string, number>({
  max: 20,
  ttl: 10_000,
  ttlAutopurge: true,
  dispose: (descriptor) => closeSync(descriptor),
});

/** Like `openInput`, for a text that one sandbox after another gets, and that none of them can reach to change. */
export function openRecurring(text: string): number {
  const kept = recurring.get(text) ?? openInput(text);
  recurring.set(text, kept);
  return openSync(pathOf(kept), 'r');
}

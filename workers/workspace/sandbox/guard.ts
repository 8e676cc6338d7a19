// A sandbox must not run on while its worker is frozen: it would spoil the timings of whoever gets the machine next.
// Only another process can see to that. It also starts the sandboxes, as a shell forks far quicker than the worker.
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { quote } from '@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js';
import { Outage } from '#core/errors';
import { type Lent, openInput, openPipeFrom, pathOf, spawnBare } from './pipes';

const FEED_MS = 1000;

/**
 * A line is a file to run, or the process groups to watch besides its own jobs.
 * It ends them all when its input ends, or stays silent for nearly a worker's lapse.
 */
const SCRIPT = `set -m
while :; do
  read -r -t 12 line; status=$?
  case $status$line in
    0/*) jobs >/dev/null; . "$line"; echo $?/$!; continue ;;
    0*) groups=$line; continue ;;
  esac
  for job in $(jobs -pr) $groups; do kill -KILL -- -$job; done
  [ $status -gt 128 ] || exit
  groups=
done`;

/** `awaited` hear its answers, in the order of asking. */
type Guard = { child: ChildProcess; awaited: ((answer: string) => void)[] };

const leaders = new Set<number>();
let jobs = 0;
let guard: Guard | undefined;
let feeding: NodeJS.Timeout | undefined;

function startGuard(): Guard {
  const child = spawnBare('bash', ['--norc', '-c', SCRIPT], ['pipe', 'pipe', 'ignore']);
  const awaited: Guard['awaited'] = [];
  const endIfIdle = (): boolean => leaders.size + jobs === 0 && child.kill('SIGKILL');
  const forget = (): void => {
    process.off('exit', endIfIdle);
    if (guard?.child === child) guard = undefined;
    for (const answer of awaited.splice(0)) answer('');
  };
  process.on('exit', endIfIdle);
  child.on('error', forget).on('exit', forget).unref();
  const [input, output] = [child.stdin, child.stdout] as [Socket, Socket];
  for (const socket of [input, output]) socket.on('error', () => {}).unref();
  createInterface(output).on('line', (line) => awaited.shift()?.(line));
  return { child, awaited };
}

function tell(line: string): Guard {
  guard ??= startGuard();
  guard.child.stdin?.write(`${line}\n`);
  clearTimeout(feeding);
  feeding = setTimeout(() => leaders.size + jobs > 0 && nameLeaders(), FEED_MS).unref();
  return guard;
}

function nameLeaders(): void {
  tell([...leaders].join(' '));
}

/** Has a detached child and its process group killed if this process freezes or dies. */
export function tieToWorker(child: ChildProcess): void {
  const { pid } = child;
  if (pid === undefined) return;
  leaders.add(pid);
  nameLeaders();
  child.once('exit', () => {
    leaders.delete(pid);
    nameLeaders();
  });
}

/**
 * Starts a program on Linux, with an empty environment and only the descriptors lent, and watches it until `ended`.
 * Resolves to its process group. The descriptors must stay open until this settles.
 */
export async function startGuarded(
  command: string[],
  lent: Lent[],
  ended: Promise<unknown>,
): Promise<number> {
  // The highest first, as bash puts its own aside from 10 up.
  const redirections = lent
    .map(({ descriptor, to }, number) => `${number}${to === 'read' ? '<' : '>>'}${pathOf(descriptor)}`)
    .reverse();
  const script = openInput(`{ exec -c ${quote(command)} & } ${redirections.join(' ')}`);
  jobs++;
  void Promise.allSettled([ended]).then(() => jobs--);
  const answer = await new Promise<string>((resolve) => tell(pathOf(script)).awaited.push(resolve));
  closeSync(script);
  const group = /^0\/(\d+)$/.exec(answer)?.[1];
  if (!group)
    throw new Outage(
      'The sandbox could not start, as bash failed to launch it. It needs /bin/bash and /proc.',
    );
  return Number(group);
}

/** Runs a program to its end on Linux, at next to no cost to the worker. What comes of it is not told. */
export async function runGuarded(command: string[]): Promise<void> {
  const { stream, lent } = await openPipeFrom();
  const ended = once(stream.resume(), 'close');
  await startGuarded(command, [lent], ended).finally(() => closeSync(lent.descriptor));
  await ended;
}

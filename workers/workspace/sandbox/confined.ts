import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Duplex, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { Refusal } from '#core/errors';
import { textOf } from './access';
import { findBreach, type Inspect } from './limits';
import { filesInEtc, IDENTITY } from './mounts';
import { CONTROL, channel, FIRST_FILE, INFO, launch } from './standby';

export type Launch = {
  program: string;
  /** bwrap's options. They travel through a descriptor, so `ps` shows no variable's value. */
  options: string[];
  files: Record<string, string>;
  command: string[];
  stdin?: string;
};

/** A running sandbox. */
export type Confined = {
  stdout: Readable;
  stderr: Readable;
  services: Readable;
  /** The line to the launcher. */
  control: Duplex;
  /** Undefined when the sandbox failed before it had a process. */
  inspect: Promise<Inspect | undefined>;
  /** Resolves when the command exits, with its status as a shell would give it. */
  exited: Promise<number>;
  /** Ends every process in the sandbox, and resolves when they are gone. */
  end: () => Promise<void>;
};

/** Linux's limit on one argument or variable. */
const LONGEST_ARGUMENT = 128 * 1024 - 256;
const Info = z.object({ 'child-pid': z.int().positive() });

export function refuseUnfit(argument: string): void {
  if (argument.includes('\0')) throw new Refusal('A command, path or variable may not hold a NUL character.');
  if (Buffer.byteLength(argument) > LONGEST_ARGUMENT) {
    throw new Refusal('A command or variable may hold at most 127 kB. Pass longer text in a file.');
  }
}

export async function exitStatus(child: ChildProcess): Promise<number> {
  const [code, signal] = await once(child, 'exit');
  return code ?? 128 + constants.signals[signal as NodeJS.Signals];
}

/** Tells a process from a later one with the same id. Undefined once it has ended. */
function startTimeOf(pid: number): string | undefined {
  const fields = textOf(`/proc/${pid}/stat`).split(') ').at(-1)?.split(' ') ?? [];
  return fields[0] === 'Z' ? undefined : fields[19];
}

/** The kernel kills a namespace's other processes with its first, which is the last to go. */
async function endNamespace(init: number, startTime: string | undefined): Promise<void> {
  while (startTime && startTimeOf(init) === startTime) {
    try {
      process.kill(init, 'SIGKILL');
    } catch {
      return;
    }
    await sleep(1);
  }
}

export async function startConfined({ options, files, ...shape }: Launch): Promise<Confined> {
  // bwrap reads the whole mount table for each mount, so a file is copied unless it must cover another.
  const own = Object.keys(files).filter((path) => path in IDENTITY);
  const covering = Object.keys(files).filter((path) => !(path in IDENTITY));
  const copies = filesInEtc();
  const descriptorOf = (path: string): string =>
    String(FIRST_FILE + [...Object.keys(files), ...copies].indexOf(path));
  const all = [
    ...[...own, ...copies].flatMap((path) => ['--file', descriptorOf(path), path]),
    ...options,
    ...covering.flatMap((path) => ['--ro-bind-data', descriptorOf(path), path]),
    ...['--remount-ro', '/', '--info-fd', String(INFO)],
  ];
  for (const argument of [...all, ...shape.command]) refuseUnfit(argument);
  const { child, ...outputs } = await launch({ ...shape, texts: Object.values(files), copies }, all);
  const first = text(channel(child, INFO))
    .then((info) => Info.parse(JSON.parse(info))['child-pid'])
    .then((pid) => ({ pid, startTime: startTimeOf(pid) }))
    .catch(() => undefined);
  return {
    ...outputs,
    control: channel(child, CONTROL),
    inspect: first.then((init) => init && ((limits) => findBreach(init.pid, limits))),
    exited: exitStatus(child),
    end: async () => {
      const init = await first;
      if (init) await endNamespace(init.pid, init.startTime);
    },
  };
}

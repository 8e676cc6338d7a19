// A bwrap from its start to its end.
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '#core/errors';
import { textOf } from './access';
import { startGuarded } from './guard';
import { findBreach, type Inspect } from './limits';
import { filesInEtc, IDENTITY } from './mounts';
import { type Lent, openInput, openPipeFrom, openPipeTo, openRecurring, pathOf } from './pipes';

export type Launch = {
  program: string;
  /** bwrap's options. They travel through a descriptor, so `ps` shows no variable's value. */
  options: string[];
  files: Record<string, string>;
  command: string[];
  hasStdin: boolean;
};

/** A running sandbox. */
export type Confined = {
  stdout: Readable;
  stderr: Readable;
  services: Readable;
  /** The lines from the launcher, and to it. */
  reports: Readable;
  orders: Writable;
  /** Undefined when the sandbox failed before it had a process. */
  inspect: Promise<Inspect | undefined>;
  /** Resolves when the command exits, with its status as a shell would give it. */
  exited: Promise<number>;
  /** Ends every process in the sandbox, and resolves when they are gone. */
  end: () => Promise<void>;
};

export type Bubble = Confined & {
  /** Where the worker sees the sandbox's files, once they are mounted; undefined if it has ended, or is too slow. */
  root(patienceMs: number): Promise<string | undefined>;
  giveStdin(text: string): void;
  /** Ends one that nobody follows. */
  dismiss(): Promise<void>;
};

const [STATUS, OPTIONS, FIRST_FILE] = [6, 7, 8];
const KILLED = 137;
/** Linux's limit on one argument or variable. */
const LONGEST_ARGUMENT = 128 * 1024 - 256;

export function refuseUnfit(argument: string): void {
  if (argument.includes('\0')) throw new Refusal('A command, path or variable may not hold a NUL character.');
  if (Buffer.byteLength(argument) > LONGEST_ARGUMENT) {
    throw new Refusal('A command or variable may hold at most 127 kB. Pass longer text in a file.');
  }
}

type Process = { pid: number; startTime: string | undefined };

/** Tells a process from a later one with the same id. Undefined once it has ended. */
function startTimeOf(pid: number): string | undefined {
  const fields = textOf(`/proc/${pid}/stat`).split(') ').at(-1)?.split(' ') ?? [];
  return fields[0] === 'Z' ? undefined : fields[19];
}

function lives({ pid, startTime }: Process): boolean {
  return startTime !== undefined && startTimeOf(pid) === startTime;
}

/** All other processes of a namespace descend from its first. Some kernels do not list children. */
function isAlone({ pid }: Process): boolean {
  try {
    return readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8') === '';
  } catch {
    return false;
  }
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has just ended.
  }
}

/** What bwrap tells of the sandbox's first process, and of how the command ended. If it is killed, it tells nothing. */
function follow(status: Readable): { first: Promise<Process | undefined>; exited: Promise<number> } {
  const lines = createInterface(status);
  let code = KILLED;
  const first = new Promise<Process | undefined>((resolve) => {
    lines.on('close', () => resolve(undefined));
    lines.on('line', (line) => {
      const pid = /"child-pid": (\d+)/.exec(line)?.[1];
      if (pid) resolve({ pid: Number(pid), startTime: startTimeOf(Number(pid)) });
      code = Number(/"exit-code": (\d+)/.exec(line)?.[1] ?? code);
    });
  });
  return { first, exited: new Promise((resolve) => lines.on('close', () => resolve(code))) };
}

function allOptions({ options, files }: Launch, copies: string[]): string[] {
  // bwrap reads the whole mount table for each mount, so a file is copied unless it must cover another.
  const own = Object.keys(files).filter((path) => path in IDENTITY);
  const covering = Object.keys(files).filter((path) => !(path in IDENTITY));
  const descriptorOf = (path: string): string =>
    String(FIRST_FILE + [...Object.keys(files), ...copies].indexOf(path));
  return [
    ...[...own, ...copies].flatMap((path) => ['--file', descriptorOf(path), path]),
    ...options,
    ...covering.flatMap((path) => ['--ro-bind-data', descriptorOf(path), path]),
    ...['--remount-ro', '/', '--json-status-fd', String(STATUS)],
  ];
}

export async function startConfined(launch: Launch): Promise<Bubble> {
  const copies = filesInEtc();
  const options = allOptions(launch, copies);
  for (const argument of [...options, ...launch.command]) refuseUnfit(argument);
  const [stdout, stderr, reports, services, orders, status] = await Promise.all([
    ...([openPipeFrom(), openPipeFrom(), openPipeFrom(), openPipeFrom()] as const),
    ...([openPipeTo(), openPipeFrom()] as const),
  ]);
  const stdin = openInput(launch.hasStdin ? '' : undefined);
  const inputs = [
    openInput(`${options.join('\0')}\0`),
    ...Object.values(launch.files).map(openRecurring),
    ...copies.map((path) => openSync(path, 'r')),
  ];
  const passing = [stdout, stderr, reports, services, orders, status].map(({ lent }) => lent);
  passing.push(...inputs.map((descriptor): Lent => ({ descriptor, to: 'read' })));

  const { first, exited } = follow(status.stream);
  let running = true;
  async function endNamespace(): Promise<void> {
    // The kernel kills a namespace's other processes with its first, which is the last to go.
    for (const init = await first; init && lives(init); await sleep(1)) {
      kill(init.pid);
      // Taking its mounts down takes a while, and nothing depends on it.
      if (isAlone(init)) return;
    }
  }
  const gone = exited.then(async () => {
    running = false;
    closeSync(stdin);
    await endNamespace();
    orders.stream.destroy();
  });
  const drain = (): void => {
    for (const { stream } of [stdout, stderr, reports, services]) stream.resume();
  };
  const command = [launch.program, '--args', String(OPTIONS), ...launch.command];
  const group = await startGuarded(command, [{ descriptor: stdin, to: 'read' }, ...passing], exited)
    .catch((error: unknown) => {
      drain();
      throw error;
    })
    .finally(() => {
      for (const { descriptor } of passing) closeSync(descriptor);
    });
  async function end(): Promise<void> {
    // A bwrap that dies as it starts leaves a child in its group, which waits for ever.
    if (running) kill(-group);
    await Promise.all([running && endNamespace(), gone]);
  }
  return {
    ...{ stdout: stdout.stream, stderr: stderr.stream, services: services.stream },
    ...{ reports: reports.stream, orders: orders.stream, exited, end },
    inspect: first.then((init) => init && ((limits) => findBreach(init.pid, limits))),
    async root(patienceMs) {
      // The launcher's first report says that it is up.
      if (reports.stream.readableLength === 0)
        await Promise.race([
          once(reports.stream, 'readable'),
          exited,
          sleep(patienceMs, null, { ref: false }),
        ]);
      const init = running && reports.stream.readableLength > 0 ? await first : undefined;
      return init && lives(init) ? `/proc/${init.pid}/root` : undefined;
    },
    giveStdin(text) {
      if (running) writeFileSync(pathOf(stdin), text);
    },
    dismiss: () => end().finally(drain),
  };
}

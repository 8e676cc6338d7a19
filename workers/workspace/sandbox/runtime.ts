// The sandbox on macOS: @anthropic-ai/sandbox-runtime. Its manager holds one policy for a whole process
// and loose defaults, so this calls the two functions below it, with a policy for each command.
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, unlinkSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Duplex, PassThrough } from 'node:stream';
import { wrapCommandWithSandboxLinux } from '@anthropic-ai/sandbox-runtime/dist/sandbox/linux-sandbox-utils.js';
import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import { quote } from '@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js';
import { Outage } from '#core/errors';
import { remove, statInside } from '../disk';
import { findBubblewrap } from './bubblewrap';
import { type Confined, refuseUnfit } from './confined';
import { namedEnvironment } from './environment';
import { tieToWorker } from './guard';
import { variablesOrder } from './launcher';
import { spawnBare } from './pipes';
import { followFamily } from './process-family';
import { type FileView, layOut } from './runtime-files';
import { CHECKOUT, type Plan } from './types';

const [CONTROL, SERVICES, SCRIPT] = [3, 4, 5];
const DRAIN_MS = 5000;

/** The variables and the command come through a descriptor, so `ps` shows no value and none is inherited. */
const BOOT = `exec /usr/bin/env -i /bin/sh -c 'eval "$(/bin/cat <&${SCRIPT})"'`;
const DEVICES = ['/dev/null', '/dev/stdout', '/dev/stderr', '/dev/fd', '/dev/dtracehelper'];

function channel(child: ChildProcess, descriptor: number): Duplex {
  // A sandbox that fails early resets its channels; its stderr has the cause.
  return (child.stdio[descriptor] as Duplex).on('error', () => {});
}

async function exitStatus(child: ChildProcess): Promise<number> {
  const [code, signal] = await once(child, 'exit');
  return code ?? 128 + constants.signals[signal as NodeJS.Signals];
}

async function wrap({ request, loopbackPorts }: Plan, view: FileView): Promise<string> {
  const policy = {
    command: BOOT,
    binShell: '/bin/sh',
    needsNetworkRestriction: !request.setup,
    readConfig: { denyOnly: view.hidden, allowWithinDeny: view.readable },
    writeConfig: { allowOnly: view.writable, denyWithinAllow: [] },
  };
  if (process.platform === 'linux') {
    const bwrapPath = (await findBubblewrap()).program;
    // Sockets are hidden with their folders, and the worker's own folder needs no search for files to protect.
    return wrapCommandWithSandboxLinux({
      ...policy,
      bwrapPath,
      allowAllUnixSockets: true,
      ripgrepConfig: { command: 'true' },
    });
  }
  if (!request.setup && request.spec.services?.length) {
    throw new Outage(
      'On macOS a sandbox has no loopback of its own, so `sandbox.services` needs a Linux worker.',
    );
  }
  // The runtime opens two ports for its own proxies, and otherwise all or none.
  const [httpProxyPort, socksProxyPort, third] = loopbackPorts;
  if (third) throw new Outage('On macOS a command may use two ports; `hosts` and `model` each count as one.');
  return wrapCommandWithSandboxMacOS({
    ...policy,
    ...{ httpProxyPort, socksProxyPort },
    allowUnixSockets: view.writable,
    writeConfig: { allowOnly: [...view.writable, ...DEVICES], denyWithinAllow: [] },
    // Without it, programs that leave certificates to the system cannot verify any.
    enableWeakerNetworkIsolation: Boolean(request.setup || request.spec.hosts?.length),
  });
}

function scriptFor({ request, env, command }: Plan, { translate }: FileView): string {
  const variables = Object.entries({ ...env, ...namedEnvironment(request), TMPDIR: '/belay/tmp' }).map(
    ([name, value]) => `${name}=${value}`,
  );
  for (const argument of [...variables, ...command]) refuseUnfit(argument);
  const words = (list: string[]): string => quote(list.map(translate));
  return `exec ${SCRIPT}<&${CONTROL}; cd ${words([CHECKOUT])} || exit; export ${words(variables)}; exec ${words(command)}`;
}

async function start(plan: Plan, view: FileView): Promise<Confined> {
  const script = scriptFor(plan, view);
  const child = spawnBare(
    '/bin/sh',
    ['-c', `exec ${await wrap(plan, view)}`],
    Array(SCRIPT + 1).fill('pipe'),
  );
  tieToWorker(child);
  await once(child, 'spawn');
  channel(child, 0).end(plan.request.stdin);
  channel(child, SCRIPT).end(script).resume();
  const control = channel(child, CONTROL);
  control.write(variablesOrder([]));
  const family = followFamily(child);
  const [stdout, stderr, services] = [1, 2, SERVICES].map((descriptor) => {
    const stream = channel(child, descriptor);
    const text = stream.pipe(new PassThrough({ encoding: 'utf8' }));
    // A process that has left the family may hold the stream open for ever.
    child.once('exit', () => setTimeout(() => stream.destroy(), DRAIN_MS).unref());
    stream.once('close', () => text.end());
    return text;
  }) as [PassThrough, PassThrough, PassThrough];
  return {
    ...{ stdout, stderr, services },
    ...{ reports: control, orders: control },
    inspect: Promise.resolve(family.findBreach),
    exited: exitStatus(child).finally(() => control.destroy()),
    end: family.end,
  };
}

/** Starts a sandbox for `use`, and clears away its files afterwards. */
export async function withRuntime<Result>(
  plan: Plan,
  use: (sandbox: Confined) => Promise<Result>,
): Promise<Result> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'belay-')));
  let view: FileView | undefined;
  try {
    view = layOut(root, plan.request, plan);
    return await use(await start(plan, view));
  } finally {
    // The command may have put a link of its own on the way to one of ours.
    for (const link of view?.links ?? [])
      if (statInside('/', link.slice(1))?.isSymbolicLink()) unlinkSync(link);
    await remove(root);
  }
}

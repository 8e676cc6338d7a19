import { chmodSync, existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Outage } from '#core/errors';
import { findBubblewrap } from './bubblewrap';
import { type Bubble, refuseUnfit, startConfined } from './confined';
import { baseEnvironment, namedEnvironment } from './environment';
import { launcherArguments, variablesOrder } from './launcher';
import { limitsOf } from './limits';
import { fileSystemArguments, IDENTITY } from './mounts';
import { type Network, openNetwork } from './network';
import { runAccess, setupAccess } from './registries';
import { supervise, type Terms } from './supervise';
import { findToolchains } from './toolchains';
import { CHECKOUT, type CommandResult, type Mount, type Plan, type SandboxRequest } from './types';
import { witness } from './witness';

export { networkErrorIn } from './network-errors';

/** BELAY_SANDBOX=runtime chooses on Linux what macOS uses, so that it can be tested there. */
export function usesRuntime(): boolean {
  return process.platform === 'darwin' || process.env.BELAY_SANDBOX === 'runtime';
}

async function startBubblewrap({ request, readOnly, files, env, command }: Plan): Promise<Bubble> {
  const { program, isolation } = await findBubblewrap();
  return startConfined({
    program,
    options: [
      ...isolation,
      ...(request.setup ? ['--share-net'] : []),
      ...fileSystemArguments(request, readOnly),
      ...Object.entries(env).flatMap(([name, value]) => ['--setenv', name, value]),
      ...['--chdir', CHECKOUT],
    ],
    files: { ...IDENTITY, ...files },
    command,
    hasStdin: Boolean(request.stdin),
  });
}

function termsFor(request: SandboxRequest, network?: Network): Terms {
  const { spec, setup } = request;
  return {
    request,
    limits: limitsOf(spec),
    // In setup a service would listen on the worker's own loopback, and before what it needs is installed.
    services: setup ? [] : [...(network?.relays ?? []), ...(spec.services ?? [])],
    secrets: [...Object.values(request.secrets), ...(setup ? setupAccess().credentials : [])],
    refusals: network?.refusals,
  };
}

function planFor({ request, services, limits }: Terms, network?: Network): Plan {
  const toolchains = findToolchains();
  const registries = request.setup ? setupAccess() : runAccess(Boolean(request.spec.hosts?.length));
  return {
    request: { ...request, mounts: [...request.mounts, ...(network?.mounts ?? [])] },
    env: {
      ...baseEnvironment(request, toolchains.path),
      ...toolchains.env,
      ...registries.env,
      ...network?.env,
    },
    readOnly: [...toolchains.readOnly, ...registries.readOnly],
    files: { ...toolchains.files, ...registries.files },
    command: launcherArguments(request.command, services, limits.processes),
    loopbackPorts: network?.loopbackPorts ?? [],
  };
}

/** Starts the sandbox for a later request, which may differ from this one in `env`, `secrets`, its time and the text of `stdin`. */
export function startAhead(request: SandboxRequest): Promise<Bubble> {
  return startBubblewrap(planFor(termsFor(request)));
}

async function run(request: SandboxRequest, network?: Network, ahead?: Bubble): Promise<CommandResult> {
  const terms = termsFor(request, network);
  if (usesRuntime())
    return (await import('./runtime')).withRuntime(planFor(terms, network), (sandbox) =>
      supervise(sandbox, terms),
    );
  const variables = Object.entries(namedEnvironment(request)).map(([name, value]) => `${name}=${value}`);
  for (const variable of variables) refuseUnfit(variable);
  const sandbox = ahead ?? (await startBubblewrap(planFor(terms, network)));
  try {
    if (request.stdin) sandbox.giveStdin(request.stdin);
  } catch (error) {
    await sandbox.dismiss();
    throw error;
  }
  sandbox.orders.write(variablesOrder(variables));
  return supervise(sandbox, terms);
}

/**
 * A failed command is a result. A sandbox that cannot start throws an Outage that says how to get one,
 * and an abort rejects with the signal's reason. No process outlives the call.
 */
export async function runSandboxed(request: SandboxRequest, ahead?: Bubble): Promise<CommandResult> {
  request.signal?.throwIfAborted();
  const network = request.setup ? undefined : await openNetwork(request.spec);
  try {
    return await witness(request, () => run(request, network, ahead));
  } finally {
    await network?.close();
  }
}

function probe(command: string, checkout: Mount): Promise<CommandResult> {
  return runSandboxed({
    command,
    mounts: [checkout],
    spec: {},
    secrets: {},
    cacheFolder: '',
    timeoutMs: 60_000,
  });
}

/** Throws an Outage that names the cause and its fix, unless this machine can run a sandbox. */
export async function checkSandbox(): Promise<void> {
  const { failure, output } = await probe('true', {
    kind: 'bind',
    source: '/usr',
    target: CHECKOUT,
    writable: false,
  });
  if (failure) throw new Outage(`The sandbox does not work: an empty command ${failure}. ${output}`.trim());
}

async function probeOverlay(folder: string): Promise<boolean> {
  await mkdir(folder, { recursive: true });
  const root = await mkdtemp(join(folder, 'overlay-probe-'));
  const [lower, upper, work] = [join(root, 'lower'), join(root, 'upper'), join(root, 'work')];
  try {
    await Promise.all([join(lower, 'folder'), upper, work].map((path) => mkdir(path, { recursive: true })));
    await writeFile(join(lower, 'folder/file'), '');
    // Some file systems take the mount, and then cannot record that a folder was replaced.
    const replace = 'rm -r folder && mkdir folder && test ! -e folder/file';
    return (await probe(replace, { kind: 'overlay', lower, upper, work, target: CHECKOUT })).failure === null;
  } catch (error) {
    if (!(error instanceof Outage)) throw error;
    await checkSandbox();
    return false;
  } finally {
    // The kernel leaves this folder without permissions.
    if (existsSync(join(work, 'work'))) chmodSync(join(work, 'work'), 0o700);
    await rm(root, { recursive: true, force: true });
  }
}

const overlayAnswers = new Map<string, Promise<boolean>>();

/** Whether this bwrap and kernel can mount an overlay whose upper folders lie under `folder`. */
export function overlayWorks(folder: string): Promise<boolean> {
  const answer = overlayAnswers.get(folder) ?? probeOverlay(folder);
  overlayAnswers.set(folder, answer);
  answer.catch(() => overlayAnswers.delete(folder));
  return answer;
}

// Where one command runs: a layer over the prepared folder, and a sandbox on it.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Layer, openLayer } from './checkout';
import { overlayWorks } from './sandbox/sandbox';
import { CHECKOUT, type CommandResult, HOME, type Mount, type SandboxRequest } from './sandbox/types';
import type { Command } from './types';

/** `prepared` is the folder that setup made, and `root` the worker's own. */
export type Ground = { root: string; prepared: string };

/** Files are laid into `checkout` before the command is run. */
export type Site = { checkout: Layer; run(): Promise<CommandResult> };

/** Makes a run's layers in `folder`, and the request that mounts them. */
export async function layOut(
  { root, prepared }: Ground,
  folder: string,
  files: Record<string, string> = {},
): Promise<{ checkout: Layer; requestFor(command: Command): SandboxRequest }> {
  const overlay = await overlayWorks(root);
  const checkout = await openLayer(join(prepared, 'checkout'), join(folder, 'checkout'), CHECKOUT, overlay);
  const [filledHome, home] = [join(prepared, 'home'), join(folder, 'home')];
  const hasHome = existsSync(filledHome);
  if (!hasHome) mkdirSync(home);
  const homeMount: Mount = hasHome
    ? (await openLayer(filledHome, home, HOME, overlay)).mount
    : { kind: 'bind', source: home, target: HOME, writable: true };
  const fileMounts = Object.entries(files).map(([target, text], index): Mount => {
    const source = join(folder, `file-${index}`);
    writeFileSync(source, text);
    return { kind: 'bind', source, target, writable: false };
  });
  return {
    checkout,
    requestFor: ({ run, mounts = [], sandbox, ...rest }) => ({
      ...rest,
      command: run,
      mounts: [checkout.mount, homeMount, ...fileMounts, ...mounts],
      spec: sandbox,
      cacheFolder: join(prepared, 'caches'),
    }),
  };
}

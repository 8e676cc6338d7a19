import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Contents, contentsOver, type Layer, lay } from './checkout';
import type { TreeFiles } from './files';
import { deleted, isIntact, unlessDeleted } from './intact';
import { runSandboxed } from './sandbox/sandbox';
import type { CommandResult } from './sandbox/types';
import { discard, holding, withTemporary } from './scratch';
import { type Ground, layOut, type Site } from './site';
import { withSpare } from './spare';
import type { Command } from './types';

/**
 * A cache may hold what was built from another tree. Build tools go by time, so each file that any run
 * with a cache has changed must look new, also where this tree has it as the base does.
 */
function everChanged(prepared: string, paths: string[]): string[] {
  const log = join(prepared, 'changed');
  const earlier = new Set(existsSync(log) ? readFileSync(log, 'utf8').split('\0').slice(0, -1) : []);
  const fresh = paths.filter((path) => !earlier.has(path));
  appendFileSync(log, fresh.map((path) => `${path}\0`).join(''));
  return [...earlier];
}

/** Stands around a command, which `start` runs, while the checkout's layer exists. */
export type Around<Result> = (
  start: () => Promise<CommandResult>,
  layer: Layer,
  laid: Contents,
) => Promise<Result>;

/** Runs a command on `tree`, over the folder that setup made from `setUp`. */
export async function runOn<Result = CommandResult>(
  { setUp, tree, ...ground }: Ground & { setUp: TreeFiles; tree: TreeFiles },
  command: Command,
  around?: Around<Result>,
): Promise<Result | CommandResult> {
  const { root, prepared } = ground;
  let failure: string | null = 'did not run';
  async function runAt({ checkout, run }: Site): Promise<Result | CommandResult> {
    const changed = tree.changeFrom(setUp).map(({ path }) => path);
    const stale = command.sandbox.caches?.length ? everChanged(prepared, changed) : [];
    const paths = [...new Set([...changed, ...stale.filter((path) => tree.state(path))])];
    const laid = await contentsOver(checkout.pristine, setUp, tree, paths);
    await lay(checkout, laid);
    const start = async (): Promise<CommandResult> => {
      const result = await run();
      failure = result.failure;
      return result;
    };
    return around ? around(start, checkout, laid) : start();
  }
  const afresh = (): Promise<Result | CommandResult> =>
    withTemporary(root, (folder) =>
      unlessDeleted(folder, async () => {
        const { checkout, requestFor } = await layOut(ground, folder, command.files);
        return runAt({ checkout, run: () => runSandboxed(requestFor(command)) });
      }),
    );
  const attempt = (): Promise<Result | CommandResult> =>
    holding(prepared, () =>
      around ? afresh() : withSpare(ground, command, (site) => (site ? runAt(site) : afresh())),
    ).finally(async () => {
      if (isIntact(prepared, failure !== null)) return;
      await discard(root, prepared);
      throw deleted();
    });
  const first = await attempt();
  // Such a signal may have come from outside, as when the machine shuts down. Twice, it is the candidate's.
  return /\(SIG(KILL|TERM)\)$/.test(failure ?? '') ? attempt() : first;
}

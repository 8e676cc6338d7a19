import { setImmediate } from 'node:timers/promises';
import type { Change } from '#core/tree/change';
import { type IgnoreFile, ignoredBy, isIgnoreFile } from '#core/tree/ignored';
import { sha256 } from '#store/blobs';
import { capture } from './capture';
import type { Contents } from './checkout';
import { type BaseFiles, openBase, TreeFiles } from './files';
import { findNeeds, mergeChanges } from './merge';
import { writePatch } from './patch';
import { recordChange } from './record';
import { folderWatcher } from './remade';
import { type Around, runOn } from './run';
import type { CommandResult } from './sandbox/types';
import { prepare } from './setup';
import { isBinary } from './text';
import type { Command, Tree, Workspace, WorkspaceOptions } from './types';

const MAX_SEARCHED_BYTES = 2 * 2 ** 20;
const MAX_FOUND_LINE = 500;
const SETUP_LOG_TAIL = 2000;

async function read(tree: TreeFiles, path: string): Promise<Buffer | null> {
  const content = await tree.content(path);
  return content && content.mode !== '120000' ? content.bytes : null;
}

async function list(tree: TreeFiles): ReturnType<Workspace['list']> {
  const files = [];
  for (const path of tree.paths()) {
    const size = tree.edits.has(path)
      ? (await tree.content(path))?.bytes.length
      : tree.base.tracked.get(path)?.size;
    files.push({ path, size: size ?? 0 });
  }
  return files;
}

async function search(tree: TreeFiles, text: string, limit: number): ReturnType<Workspace['search']> {
  const wanted = text.toLowerCase();
  const found = [];
  for (const { path, size } of await list(tree)) {
    // Reads are synchronous, and a large repository must not hold up the worker's other steps.
    await setImmediate();
    const bytes = size <= MAX_SEARCHED_BYTES ? await read(tree, path) : null;
    if (!bytes || isBinary(bytes)) continue;
    for (const [index, line] of bytes.toString().split(/\r?\n/).entries()) {
      if (found.length >= limit) return found;
      if (line.toLowerCase().includes(wanted))
        found.push({ path, line: index + 1, text: line.slice(0, MAX_FOUND_LINE) });
    }
  }
  return found;
}

/** Whether a path of the checkout is ignored, by the tree's .gitignore files and those above it. */
async function ignoredIn(tree: TreeFiles, prefix: string): Promise<(path: string) => boolean> {
  const files: IgnoreFile[] = [...tree.base.archive.outerIgnores];
  for (const path of new Set([...tree.base.ignoreFiles, ...[...tree.edits.keys()].filter(isIgnoreFile)])) {
    files.push({
      path: prefix + path,
      text: new TextDecoder().decode((await read(tree, path)) ?? undefined),
    });
  }
  const ignored = ignoredBy(files);
  return (path) => ignored(prefix + path);
}

/** Does no work until it is used. Keep it for as long as the study runs, since it holds the base's index. */
export function openWorkspace(options: WorkspaceOptions): Workspace {
  const { folder, base, blobs } = options;
  let opening: Promise<BaseFiles> | undefined;
  const baseFiles = (): Promise<BaseFiles> => {
    opening ??= openBase(folder, base, blobs).catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
    return opening;
  };
  const filesOf = async (tree: Tree): Promise<TreeFiles> => new TreeFiles(await baseFiles(), tree.change);

  const watch = folderWatcher();

  async function execute<Result = CommandResult>(
    tree: Tree,
    command: Command,
    around?: Around<Result>,
  ): Promise<Result | CommandResult> {
    const files = await filesOf(tree);
    const { folder: prepared, tree: setUp, result } = await prepare(options, files.base, tree, command);
    if (prepared) return runOn({ root: folder, prepared, setUp, tree: files }, command, around);
    const { failure, output } = result as CommandResult;
    // On the base, setup fails through no fault of the candidate's, so that must not become its crash.
    if (setUp.edits.size === 0) throw new Error(`Setup ${failure}:\n${output.slice(-SETUP_LOG_TAIL)}`);
    return {
      failure: `could not start, as setup ${failure}`,
      stdout: '',
      output,
      wallMs: 0,
    };
  }

  return {
    async tree(changes) {
      const change = await mergeChanges(await baseFiles(), changes, blobs);
      if ('conflict' in change) return change;
      const contents = change.map(({ path, after }) => [path, after?.mode, after?.blob]);
      return { hash: sha256(JSON.stringify([base.index, contents])), change };
    },
    needs: async (changes) => findNeeds(await baseFiles(), changes),
    list: async (tree) => list(await filesOf(tree)),
    read: async (tree, path) => read(await filesOf(tree), path),
    search: async (tree, text, limit) => search(await filesOf(tree), text, limit),
    async write(tree, written) {
      const files = await filesOf(tree);
      const contents: Contents = new Map();
      for (const [path, bytes] of written) {
        const mode = files.state(path)?.mode === '100755' ? '100755' : '100644';
        contents.set(path, bytes && { mode, bytes: Buffer.from(bytes) });
      }
      return recordChange(files, contents, blobs);
    },
    prepare: async (tree, listeners = {}) =>
      (await prepare(options, await baseFiles(), tree, listeners)).result,
    run: (tree, command) => execute(tree, command),
    async edit(tree, command) {
      const files = await filesOf(tree);
      const ignored = await ignoredIn(files, base.prefix);
      const around: Around<CommandResult & { change: Change }> = (start, layer, laid) =>
        watch(layer, async (remade) => {
          const result = await start();
          const contents = await capture({ layer, laid, tree: files, ignored }, remade);
          return { ...result, change: await recordChange(files, contents, blobs) };
        });
      return { change: [], ...(await execute(tree, command, around)) };
    },
    diff: async (from, to) => writePatch(base, await filesOf(from), await filesOf(to)),
  };
}

import { linkSync, mkdirSync, readdirSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { foldersOf } from '#core/tree/paths';
import { type Content, create, makeWay, readInside, remove, statInside } from './disk';
import type { TreeFiles } from './files';
import { mergeContent } from './merge';
import type { Mount } from './sandbox/types';

/** A folder for one run: `top` takes its writes, and is an overlay's upper folder or else a full copy. */
export type Layer = { pristine: string; top: string; mount: Mount };

/** Files by path; null is a deletion. */
export type Contents = Map<string, Content | null>;

export async function openLayer(
  pristine: string,
  top: string,
  target: string,
  overlay: boolean,
): Promise<Layer> {
  if (!overlay) {
    await execa('cp', ['-a', pristine, top]);
    return { pristine, top, mount: { kind: 'bind', source: top, target, writable: true } };
  }
  const work = `${top}-work`;
  mkdirSync(top);
  mkdirSync(work);
  return { pristine, top, mount: { kind: 'overlay', lower: pristine, upper: top, work, target } };
}

/**
 * What to lay over the result of setup on `setUp` for a run to see `tree` at these paths.
 * What setup did to a file is kept where it merges with the tree's edit.
 */
export async function contentsOver(
  pristine: string,
  setUp: TreeFiles,
  tree: TreeFiles,
  paths: string[],
): Promise<Contents> {
  const contents: Contents = new Map();
  for (const path of paths) {
    const wanted = await tree.content(path);
    const merged = mergeContent(await setUp.content(path), readInside(pristine, path), wanted);
    contents.set(path, merged === undefined ? wanted : merged);
  }
  return contents;
}

/** The deleted files that are there to delete, and the folders that this empties, as git would drop them. */
function toDelete(pristine: string, contents: Contents): string[] {
  const written = [...contents].filter(([, content]) => content).map(([path]) => path);
  const needed = new Set(written.flatMap((path) => [...foldersOf(path), path]));
  const gone = new Set(
    [...contents.keys()].filter((path) => !needed.has(path) && statInside(pristine, path)),
  );
  const innermostFirst = [...new Set([...gone].flatMap(foldersOf))].sort().reverse();
  for (const folder of innermostFirst.filter((path) => !needed.has(path))) {
    if (readdirSync(join(pristine, folder)).every((name) => gone.has(`${folder}/${name}`))) gone.add(folder);
  }
  return [...gone].filter(
    (path) => !foldersOf(path).some((folder) => gone.has(folder) || contents.get(folder)),
  );
}

/** Puts files into a layer that no command has used yet. They are newer than all that setup made. */
export async function lay({ pristine, top, mount }: Layer, contents: Contents): Promise<void> {
  const clear = async (path: string): Promise<string> => {
    await makeWay(top, path);
    const old = statInside(top, path);
    if (old) await (old.isDirectory() ? remove : unlinkSync)(join(top, path));
    return join(top, path);
  };
  let whiteout: string | undefined;
  for (const path of toDelete(pristine, contents)) {
    const file = await clear(path);
    if (mount.kind !== 'overlay') continue;
    // An overlay marks a deletion with device 0:0, which anyone may make, though not through Node.
    if (!whiteout) {
      whiteout = join(dirname(top), 'whiteout');
      await execa('mknod', [whiteout, 'c', '0', '0']);
    }
    linkSync(whiteout, file);
  }
  for (const [path, content] of contents) if (content) create(await clear(path), content, new Date());
}

import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  type Stats,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import type { FileState } from '#core/tree/change';
import { foldersOf } from '#core/tree/paths';

/** A file as git sees it. The bytes of a link are its target. */
export type Content = { mode: FileState['mode']; bytes: Buffer };

export function sameContent(first: Content | null, second: Content | null): boolean {
  return first && second ? first.mode === second.mode && first.bytes.equals(second.bytes) : first === second;
}

/** What lies at a path below `root`; undefined when there is nothing, or the way leads through a link. */
export function statInside(root: string, path: string): Stats | undefined {
  const stat = (step: string): Stats | undefined => lstatSync(join(root, step), { throwIfNoEntry: false });
  return foldersOf(path).every((folder) => stat(folder)?.isDirectory()) ? stat(path) : undefined;
}

/** Null for all that git does not keep: folders, FIFOs, sockets and devices. Never follows a link. */
export function readInside(root: string, path: string): Content | null {
  const stat = statInside(root, path);
  const file = join(root, path);
  if (stat?.isSymbolicLink()) return { mode: '120000', bytes: readlinkSync(file, 'buffer') };
  if (!stat?.isFile()) return null;
  return { mode: stat.mode & 0o100 ? '100755' : '100644', bytes: readFileSync(file) };
}

/** Gives the owner the rights that a command may have taken away. The path must not be a link. */
export function grant(path: string, stat: Stats, rights: number): void {
  if ((stat.mode & rights) !== rights) chmodSync(path, stat.mode | rights);
}

/** Makes real folders above a path, in place of any file or link that stands in the way. */
export async function makeWay(root: string, path: string): Promise<void> {
  for (const folder of foldersOf(path).map((step) => join(root, step))) {
    const stat = lstatSync(folder, { throwIfNoEntry: false });
    if (stat?.isDirectory()) {
      grant(folder, stat, 0o700);
      continue;
    }
    if (stat) await remove(folder);
    mkdirSync(folder);
  }
}

/** Fails if anything lies at `file`, so it never writes through a link there. */
export function create(file: string, { mode, bytes }: Content, modified: Date): void {
  if (mode === '120000') {
    symlinkSync(bytes, file);
    return;
  }
  writeFileSync(file, bytes, { flag: 'wx', mode: mode === '100755' ? 0o755 : 0o644 });
  utimesSync(file, modified, modified);
}

/** Copes with read-only folders, such as Go's module cache, and with nesting past the limit on a path. */
export async function remove(path: string): Promise<void> {
  try {
    await rm(path, { recursive: true, force: true });
  } catch {
    await execa('chmod', ['-R', 'u+rwx', path], { reject: false });
    await execa('rm', ['-rf', path]);
  }
}

// Moves a case's fixture and a stage's outputs between the blob store and a sandbox.

import { lstatSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { FixtureFile } from '#core/dataset/item';
import { shellWord } from '#core/shell';
import { Crash } from '#core/tasks/answer';
import type { BlobStore } from '#core/tree/change';
import { create, grant } from '../../workspace/disk';
import type { Mount } from '../../workspace/sandbox/types';

const RESTORED = '/belay/restored';
const SAVED = '/belay/saved';
const MOST_FILES = 1000;
const MOST_MEGABYTES = 32;

/** Makes a folder of these files. All get one time, so that make finds none of them out of date. */
export async function layOut(
  blobs: BlobStore,
  folder: string,
  files: FixtureFile[],
  target: string,
): Promise<Mount> {
  const now = new Date();
  mkdirSync(folder);
  for (const { path, blob, executable } of new Map(files.map((file) => [file.path, file])).values()) {
    const file = join(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    create(file, { mode: executable ? '100755' : '100644', bytes: Buffer.from(await blobs.get(blob)) }, now);
  }
  return { kind: 'bind', source: folder, target, writable: true };
}

/** A command that starts with `restore` in its checkout and without `outputs`, which it saves when it succeeds. */
export async function withFiles(
  blobs: BlobStore,
  folder: string,
  { run, restore, outputs }: { run: string; restore: FixtureFile[]; outputs: string[] },
): Promise<{ run: string; mounts: Mount[]; saved(): Promise<FixtureFile[]> }> {
  if (restore.length + outputs.length === 0) return { run, mounts: [], saved: async () => [] };
  const here = (path: string): string => shellWord(`./${path}`);
  const save = (path: string): string => {
    const folder = `${SAVED}/${shellWord(dirname(path))}`;
    return `{ [ ! -e ${here(path)} ] || { mkdir -p ${folder} && cp -RL ${here(path)} ${folder}; }; }`;
  };
  const steps = [
    `cp -RPpf ${RESTORED}/. .`,
    ...outputs.map((path) => `rm -rf ${here(path)}`),
    `sh -c ${shellWord(run)}`,
    ...outputs.map(save),
  ];
  const mounts = [
    await layOut(blobs, `${folder}-restored`, restore, RESTORED),
    await layOut(blobs, `${folder}-saved`, [], SAVED),
  ];
  return { run: steps.join(' && '), mounts, saved: () => storeFolder(blobs, `${folder}-saved`) };
}

/** Regular files only: a command wrote this folder, so no link in it is followed. */
async function storeFolder(blobs: BlobStore, root: string): Promise<FixtureFile[]> {
  const files: FixtureFile[] = [];
  let [entries, bytes] = [0, 0];
  async function visit(path: string): Promise<void> {
    const location = join(root, path);
    const stat = lstatSync(location);
    bytes += stat.isFile() ? stat.size : 0;
    if (++entries > MOST_FILES || bytes > MOST_MEGABYTES * 2 ** 20)
      throw new Crash(`a stage's outputs hold more than ${MOST_FILES} files or ${MOST_MEGABYTES} MB`);
    if (stat.isDirectory()) {
      grant(location, stat, 0o500);
      for (const name of readdirSync(location).sort()) await visit(join(path, name));
    } else if (stat.isFile()) {
      grant(location, stat, 0o400);
      files.push({
        path,
        blob: await blobs.put(readFileSync(location)),
        executable: (stat.mode & 0o100) > 0,
      });
    }
  }
  await visit('');
  return files;
}

/** Files as a scorer reads them: one as it is, several under their paths. */
export async function textOf(blobs: BlobStore, files: FixtureFile[]): Promise<string> {
  const texts = await Promise.all(
    files.map(async ({ blob }) => new TextDecoder().decode(await blobs.get(blob))),
  );
  return files.length === 1
    ? texts.join('')
    : files.map(({ path }, at) => `==> ${path} <==\n${texts[at]}`).join('\n\n');
}

import { Refusal } from '#core/errors';
import { some } from '#core/format';
import type { SourceSpec } from '#core/study/target';
import type { Base } from '#core/tree/base';
import type { BlobStore } from '#core/tree/change';
import { pathFault } from '#core/tree/paths';
import { sha256 } from '#store/blobs';
import { packFiles, type SourceFile, saveArchive } from './archive';
import { type Content, readInside, statInside } from './disk';
import { addedFiles, findIncluded } from './include';
import type { Access } from './remote';
import { withTemporary } from './scratch';
import { openSource, type Source } from './source';

const MAX_FILES = 300_000;
const MAX_MEGABYTES = 2048;
const MAX_FILE_MEGABYTES = 512;
/** Of uncommitted files, this many are named. */
const MAX_UNCOMMITTED = 200;
const LFS_POINTER =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\noid sha256:([\da-f]{64})\nsize (\d+)\n$/;
const LFS_POINTER_BYTES = 200;

function checkLimits(files: Source['files']): void {
  const advice = 'Give a subfolder as repo, and open large data to runs with sandbox.readOnly.';
  if (files.length === 0)
    throw new Refusal('The target has no files. Add some, and commit them if it is a repository.');
  if (files.length > MAX_FILES) throw new Refusal(`The target has more than ${MAX_FILES} files. ${advice}`);
  const large = files.find(({ size }) => size > MAX_FILE_MEGABYTES * 2 ** 20);
  if (large) throw new Refusal(`${large.path} is larger than ${MAX_FILE_MEGABYTES} MB. ${advice}`);
  if (files.reduce((sum, { size }) => sum + size, 0) > MAX_MEGABYTES * 2 ** 20) {
    throw new Refusal(`The target's files hold more than ${MAX_MEGABYTES} MB. ${advice}`);
  }
}

function refuseUnreadable(error: NodeJS.ErrnoException): never {
  if (error.code !== 'EACCES') throw error;
  throw new Refusal(`The worker has no permission for ${error.path}. Give it access.`);
}

function lfsObjectOf({ bytes }: Content): string | undefined {
  return bytes.length < LFS_POINTER_BYTES ? LFS_POINTER.exec(bytes.toString())?.[1] : undefined;
}

/** Whether a file holds a dataset: as committed, as a pointer to it, or in its edited copy on disk. */
function hiddenBy(hashes: string[], { local }: Source): (file: Content & { path: string }) => boolean {
  const onDisk = (path: string): Content | null =>
    local && (statInside(local, path)?.size ?? 0) <= MAX_FILE_MEGABYTES * 2 ** 20
      ? readInside(local, path)
      : null;
  const matches = (content: Content | null): boolean =>
    content !== null && hashes.includes(lfsObjectOf(content) ?? sha256(content.bytes));
  return (file) => hashes.length > 0 && (matches(file) || matches(onDisk(file.path)));
}

/** The folders of a dataset's cases, which are items as a whole. */
async function caseFolders(source: Source, holdsAnswers: ReturnType<typeof hiddenBy>): Promise<string[]> {
  const isAnswer = ({ path }: { path: string }): boolean => /\/expected\.json$/i.test(path);
  const folders: string[] = [];
  if (!source.files.some(isAnswer)) return folders;
  for await (const file of source.read())
    if (isAnswer(file) && holdsAnswers(file)) folders.push(file.path.replace(/[^/]+$/, ''));
  return folders;
}

/**
 * Puts a target's files, without history, into the blob store. `hide` holds the SHA-256 hashes of files that
 * no sandbox and no proposer may get.
 */
export function snapshotSource(
  spec: SourceSpec,
  blobs: BlobStore,
  { hide = [], ...access }: Access & { hide?: string[] },
): Promise<Base> {
  const { folder, signal } = access;
  return withTemporary(folder, async (scratch) => {
    const source = await openSource(spec, scratch, access);
    const extra = findIncluded(source, spec.include ?? []);
    checkLimits([...source.files, ...extra]);
    const added = addedFiles(spec.add ?? {}, [...source.files, ...extra]);
    const holdsAnswers = hiddenBy(hide, source);
    const cases = hide.length > 0 ? await caseFolders(source, holdsAnswers) : [];
    const isHidden = (file: SourceFile): boolean =>
      holdsAnswers(file) || cases.some((folder) => file.path.startsWith(folder));
    const hidden: string[] = [];
    const pointers: string[] = [];

    async function* everything(): AsyncGenerator<SourceFile> {
      for await (const file of source.read()) yield { ...file, included: false };
      for (const { path } of extra) {
        const content = source.local && readInside(source.local, path);
        if (content) yield { ...content, path, included: true };
      }
      yield* added;
    }
    async function* shown(): AsyncGenerator<SourceFile> {
      for await (const file of everything()) {
        signal?.throwIfAborted();
        if (pathFault(file.path)) continue;
        if (lfsObjectOf(file)) pointers.push(file.path);
        if (isHidden(file)) hidden.push(file.path);
        else yield file;
      }
    }

    const { files, parts } = await packFiles(shown(), blobs);
    const { commit, prefix, submodules, outerIgnores } = source;
    const included = new Set(extra.map(({ path }) => path));
    const absent = submodules.filter((name) => !extra.some(({ path }) => path.startsWith(`${name}/`)));
    const misnamed = [...source.files, ...extra].map(({ path }) => path).filter(pathFault);
    const notes = [
      misnamed.length > 0 &&
        `The checkout lacks ${some(misnamed)}: the names are too long, not UTF-8, or reserved by git.`,
      absent.length > 0 &&
        `The checkout lacks the submodules ${some(absent)}. If runs need them, give a local path and name them in include.`,
      pointers.length > 0 &&
        `The checkout has only Git LFS pointers for ${some(pointers)}. If runs need the files, open their folder with sandbox.readOnly.`,
    ];
    return {
      commit,
      prefix,
      index: await saveArchive({ files, parts, withheld: [...submodules, ...hidden], outerIgnores }, blobs),
      files: files.length,
      bytes: files.reduce((sum, { size }) => sum + size, 0),
      uncommitted: source.uncommitted.filter((path) => !included.has(path)).slice(0, MAX_UNCOMMITTED),
      hidden,
      notes: notes.filter((note) => note !== false),
    };
  }).catch(refuseUnreadable);
}

/** A target's files, to pick the editable ones from. `commit` is empty where git does not track them. */
export function listSource(
  spec: SourceSpec,
  access: Access,
): Promise<{ commit: string; files: string[]; uncommitted: string[] }> {
  return withTemporary(access.folder, async (scratch) => {
    const { commit, files, uncommitted } = await openSource(spec, scratch, access);
    checkLimits(files);
    return {
      commit: commit ?? '',
      files: files.map(({ path }) => path).filter((path) => !pathFault(path)),
      uncommitted: uncommitted.slice(0, MAX_UNCOMMITTED),
    };
  });
}

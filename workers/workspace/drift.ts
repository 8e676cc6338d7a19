// Whether a patch still fits a target that may have moved on.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Refusal } from '#core/errors';
import { some } from '#core/format';
import type { SourceSpec } from '#core/study/target';
import type { Base } from '#core/tree/base';
import { foldersOf } from '#core/tree/paths';
import type { Drift } from '#core/views/export';
import { type Content, create, sameContent } from './disk';
import type { TreeFiles } from './files';
import { readingGit } from './git';
import { mergeContent } from './merge';
import { writePatch } from './patch';
import type { Access } from './remote';
import { withTemporary } from './scratch';
import { openSource } from './source';

type Patch = { base: Base; from: TreeFiles; to: TreeFiles };

/** Asks git itself, in a repository of our own that holds only the files which the patch touches. */
async function gitApplies(
  { base, from, to }: Patch,
  files: Map<string, Content>,
  scratch: string,
): Promise<boolean> {
  const folder = join(scratch, 'trial');
  mkdirSync(folder);
  for (const [path, content] of files) {
    const file = join(folder, base.prefix, path);
    mkdirSync(dirname(file), { recursive: true });
    create(file, content, new Date());
  }
  const git = readingGit(folder);
  await git(['init', '--quiet', `--object-format=${base.commit?.length === 64 ? 'sha256' : 'sha1'}`]);
  return git(['apply', '--check'], (await writePatch(base, from, to)).patch).then(
    () => true,
    (error: unknown) => {
      if (error instanceof Refusal) return false;
      throw error;
    },
  );
}

export function findDrift(spec: SourceSpec, patch: Patch, access: Access): Promise<Drift> {
  const { base, from, to } = patch;
  return withTemporary(access.folder, async (scratch): Promise<Drift> => {
    const source = await openSource(spec, scratch, access);
    const { commit } = source;
    if (commit && commit === base.commit)
      return { state: 'unmoved', commit, message: 'The target has not moved since the study began.' };

    const touched = new Set(to.changeFrom(from).map(({ path }) => path));
    const now = new Map<string, Content>();
    for await (const file of source.read()) if (touched.has(file.path)) now.set(file.path, file);
    const others = new Set(source.files.map(({ path }) => path).filter((path) => !touched.has(path)));
    const folders = new Set([...others].flatMap(foldersOf));
    const conflicts: string[] = [];
    let [edited, pending] = [false, false];
    for (const path of touched) {
      const [before, ours] = [await from.content(path), now.get(path) ?? null];
      const merged = mergeContent(before, ours, await to.content(path));
      const collides = folders.has(path) || foldersOf(path).some((step) => others.has(step));
      if (merged === undefined || (merged && collides)) conflicts.push(path);
      else pending ||= !sameContent(merged, ours);
      edited ||= !sameContent(before, ours);
    }

    const moved = commit ? `The target is now at ${commit.slice(0, 7)}` : 'The target has been edited';
    const say = (state: Drift['state'], rest: string): Drift => ({
      state,
      commit,
      message: `${moved}, ${rest}.`,
    });
    if (conflicts.length > 0) return say('conflicts', `where the patch conflicts in ${some(conflicts)}`);
    if (!commit && !edited)
      return { state: 'unmoved', commit, message: 'The files that the patch touches are as they were.' };
    if (!pending) return say('included', 'and the patch would add nothing to it');
    return (await gitApplies(patch, now, scratch))
      ? say('applies', 'where the patch still applies but has not been measured')
      : say('merges', 'where `git apply` refuses the patch; it merges three-way, but has not been measured');
  });
}

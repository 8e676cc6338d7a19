// The only write to a user's repository: new objects, and one ref that did not exist.
import { Refusal } from '#core/errors';
import { AUTHOR, type Message } from '#core/export/commits';
import { isGitUrl } from '#core/study/target';
import type { TreeFiles } from './files';
import { type Git, readingGit, resolveCommit } from './git';
import { quote } from './patch';
import { type Access, fetchCommit } from './remote';
import { withTemporary } from './scratch';
import { findFolder } from './source';

export type Commit = Message & { from: TreeFiles; to: TreeFiles };
type Branch = { repo: string; branch: string; parent: string; prefix: string; commits: Commit[] };

/** Gives the last commit's hash. fast-import touches no index or working tree, and here leaves no ref. */
async function writeCommits(git: Git, { parent, prefix, commits }: Branch): Promise<string> {
  const stream: Buffer[] = [];
  const line = (text: string): number => stream.push(Buffer.from(`${text}\n`, 'latin1'));
  function data(bytes: Buffer): void {
    line(`data ${bytes.length}`);
    stream.push(bytes, Buffer.from('\n'));
  }
  for (const [at, { subject, body, from, to }] of commits.entries()) {
    line(
      `commit refs/belay/import\nmark :${at + 1}\ncommitter ${AUTHOR} ${Math.floor(Date.now() / 1000)} +0000`,
    );
    data(Buffer.from(`${subject}\n\n${body}\n`));
    line(`from ${at === 0 ? parent : `:${at}`}`);
    const change = to.changeFrom(from);
    // Deletions first, as a file may give way to a folder of its name.
    for (const { path, after } of change) if (!after) line(`D ${quote(prefix + path)}`);
    for (const { path } of change) {
      const content = await to.content(path);
      if (!content) continue;
      line(`M ${content.mode} inline ${quote(prefix + path)}`);
      data(content.bytes);
    }
  }
  line(`\nget-mark :${commits.length}\nreset refs/belay/import\n`);
  return String(await git(['fast-import', '--quiet'], Buffer.concat(stream))).trim();
}

async function createLocally(wanted: Branch, signal?: AbortSignal): Promise<string> {
  const { repo, branch, parent } = wanted;
  const ref = `refs/heads/${branch}`;
  // This git runs none of the repository's hooks.
  const git = readingGit(findFolder(repo), signal);
  // A branch with no commit yet has no ref, and may be checked out all the same.
  const checkedOut = String(await git(['worktree', 'list', '--porcelain'])).split('\n');
  if (checkedOut.includes(`branch ${ref}`) || (await git(['for-each-ref', ref])).length > 0)
    throw new Refusal(`${repo} already has a branch ${branch}. Choose another name.`);
  if (!(await resolveCommit(git, parent)))
    throw new Refusal(`${repo} no longer has the study's commit, ${parent}. Export the series instead.`);
  const commit = await writeCommits(git, wanted);
  await git(['update-ref', '--no-deref', '--stdin'], `create ${ref} ${commit}\n`);
  return commit;
}

/** Gives the hash of the new branch's last commit. */
export function createBranch(wanted: Branch, access: Access): Promise<string> {
  if (!isGitUrl(wanted.repo)) return createLocally(wanted, access.signal);
  return withTemporary(access.folder, async (scratch) => {
    const { git, pushNew } = await fetchCommit(wanted.repo, wanted.parent, scratch, access);
    const commit = await writeCommits(git, wanted);
    await pushNew(commit, wanted.branch);
    return commit;
  });
}

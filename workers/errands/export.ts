// A study's patch in the forms that need its files.
import { type Zippable, zipSync } from 'fflate';
import { Refusal } from '#core/errors';
import { commitMessage, writeSeries } from '#core/export/commits';
import type { Changes } from '#core/search/types';
import { scoreName } from '#core/study/objective';
import type { Base } from '#core/tree/base';
import { editableBy } from '#core/tree/editable';
import { originOf } from '#core/tree/versions';
import type { CandidateRow } from '#core/views/candidate';
import type { ErrandInput, ErrandOutput } from '#core/views/errand';
import { readStudy, type StudyRow } from '#store/studies/rows';
import { accessTo } from '../access';
import { conflictReason, openTarget } from '../steps/context';
import type { Tools } from '../tools';
import { type Commit, createBranch } from '../workspace/branch';
import { portableChange, uncarried } from '../workspace/carry';
import type { Content } from '../workspace/disk';
import { findDrift } from '../workspace/drift';
import { openBase, TreeFiles } from '../workspace/files';
import { writePatch } from '../workspace/patch';

const MOST_ARCHIVED_MEGABYTES = 64;
const UNIX = 3;

/** `origin` is the commit's files, without what the base carries. */
type Opened = {
  study: StudyRow;
  base: Base;
  origin: TreeFiles;
  filesOf(changes: Changes): Promise<TreeFiles>;
};

async function open(tools: Tools, studyId: string): Promise<Opened> {
  const study = await readStudy(tools.store.db, studyId);
  const { base } = study;
  if (!base) throw new Refusal('This study has not read its target, so it has no files.');
  const [target, files] = await Promise.all([
    openTarget(tools, study),
    openBase(tools.folder, base, tools.blobs),
  ]);
  async function filesOf(changes: Changes): Promise<TreeFiles> {
    const tree = await target.tree(changes);
    if ('conflict' in tree) throw new Refusal(`There is no such patch: ${conflictReason(changes, tree)}.`);
    return new TreeFiles(files, tree.change);
  }
  return { study, base, filesOf, origin: new TreeFiles(files, uncarried(base)) };
}

/** What the base carries, then each change of the patch. */
async function commitsOf({ store }: Tools, { study, base, origin, filesOf }: Opened): Promise<Commit[]> {
  const { patch } = study.progress;
  const rows = await store.db.candidate.findMany({
    where: { studyId: study.id, number: { in: patch.map(originOf) } },
    select: { number: true, hypothesis: true, reason: true, pricing: true },
  });
  const commits: Commit[] = [
    {
      subject: 'Carry over earlier changes',
      body: `These are the changes of ${base.carried?.about}, from which study ${study.id} began.`,
      from: origin,
      to: await filesOf([]),
    },
  ];
  const named = { id: study.id, metric: scoreName(study.spec.objective) };
  for (const [at, number] of patch.entries()) {
    const message = commitMessage(
      rows.find((row) => row.number === originOf(number)) as CandidateRow,
      named,
      number < 0,
    );
    commits.push({ ...message, from: commits[at]?.to ?? origin, to: await filesOf(patch.slice(0, at + 1)) });
  }
  return commits.filter(({ from, to }) => to.changeFrom(from).length > 0);
}

export async function diffTrees(tools: Tools, input: ErrandInput<'diff'>): Promise<ErrandOutput<'diff'>> {
  const { base, origin, filesOf } = await open(tools, input.studyId);
  const { patch } = await writePatch(
    base,
    input.from ? await filesOf(input.from) : origin,
    await filesOf(input.to),
  );
  return { patch: Buffer.from(patch).toString('base64') };
}

export async function series(tools: Tools, input: ErrandInput<'series'>): Promise<ErrandOutput<'series'>> {
  const opened = await open(tools, input.studyId);
  const mails = [];
  for (const { from, to, ...message } of await commitsOf(tools, opened))
    mails.push({ ...message, ...(await writePatch(opened.base, from, to)) });
  return { base64: writeSeries(mails, opened.study.createdAt).toString('base64') };
}

/** The editable files as the patch leaves them, by their paths in the repository. */
export async function archive(tools: Tools, input: ErrandInput<'archive'>): Promise<ErrandOutput<'archive'>> {
  const { study, base, filesOf } = await open(tools, input.studyId);
  const tree = await filesOf(study.progress.patch);
  const entries: Zippable = {};
  let size = 0;
  for (const path of tree.paths().filter(editableBy(study.spec.target.edit))) {
    const { mode, bytes } = (await tree.content(path)) as Content;
    size += bytes.length;
    if (size > MOST_ARCHIVED_MEGABYTES * 2 ** 20)
      throw new Refusal(
        `The editable files hold more than ${MOST_ARCHIVED_MEGABYTES} MB. Export the patch instead.`,
      );
    const permissions = mode === '120000' ? 0o120777 : Number.parseInt(mode, 8);
    entries[base.prefix + path] = [bytes, { os: UNIX, attrs: permissions * 2 ** 16 }];
  }
  return { base64: Buffer.from(zipSync(entries, { level: 1 })).toString('base64') };
}

export async function pushBranch(
  tools: Tools,
  { studyId, branch }: ErrandInput<'pushBranch'>,
  signal: AbortSignal,
): Promise<ErrandOutput<'pushBranch'>> {
  const opened = await open(tools, studyId);
  const { target } = opened.study.spec;
  const { commit: parent, prefix } = opened.base;
  if (!target.repo || !parent)
    throw new Refusal(
      'This target is not tracked by git, so it can have no branch. Export its files instead.',
    );
  const commits = await commitsOf(tools, opened);
  if (commits.length === 0) throw new Refusal('The patch is empty, so there is nothing to put on a branch.');
  const access = await accessTo(target, tools, signal);
  const commit = await createBranch({ repo: target.repo, branch, parent, prefix, commits }, access);
  return { branch, commit, commits: commits.length };
}

export async function drift(
  tools: Tools,
  { studyId, ref }: ErrandInput<'drift'>,
  signal: AbortSignal,
): Promise<ErrandOutput<'drift'>> {
  const { study, base, origin, filesOf } = await open(tools, studyId);
  const source = { ...study.spec.target, ...(ref && { ref }) };
  const access = await accessTo(source, tools, signal);
  return findDrift(source, { base, from: origin, to: await filesOf(study.progress.patch) }, access);
}

export async function carry(tools: Tools, input: ErrandInput<'carry'>): Promise<ErrandOutput<'carry'>> {
  const { origin, filesOf } = await open(tools, input.studyId);
  return { change: await portableChange(origin, await filesOf(input.changes), tools.blobs) };
}

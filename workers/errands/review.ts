// A change as a reviewer takes it apart and puts it together.

import { Refusal } from '#core/errors';
import { some } from '#core/format';
import type { Change } from '#core/tree/change';
import { selectHunks, splitChange } from '#core/tree/hunks';
import type { ErrandInput, ErrandOutput } from '#core/views/errand';
import { MOST_EDITED_BYTES } from '#core/views/review';
import { changesOf } from '#store/studies/history';
import { readStudy, type StudyRow } from '#store/studies/rows';
import { openTarget } from '../steps/context';
import { objection, shownDiff, sideOf, sidesOf } from '../steps/guarding';
import { diffFlags } from '../steps/vet';
import type { Tools } from '../tools';
import { editableText } from '../workspace/text';
import type { Workspace } from '../workspace/types';

type Opened = { study: StudyRow; workspace: Workspace; change: Change };

async function open(tools: Tools, studyId: string, number: number): Promise<Opened> {
  const study = await readStudy(tools.store.db, studyId);
  const [{ change = [] } = {}] = await changesOf(tools.store.db, studyId, [number]);
  return { study, change, workspace: (await openTarget(tools, study)).workspace };
}

/** Each hunk as a diff of its own, under its file's header. */
export async function listHunks(
  tools: Tools,
  { studyId, number }: ErrandInput<'hunks'>,
): Promise<ErrandOutput<'hunks'>> {
  const { study, workspace, change } = await open(tools, studyId, number);
  const diffs: string[] = [];
  const hunks = await splitChange(change, sidesOf(workspace, change));
  for (const { number: at, paths, range } of hunks) {
    if (at <= diffs.length) continue;
    const files = change.filter(({ path }) => paths.includes(path));
    const { diff } = await shownDiff(workspace, files);
    const [header, ...pieces] = diff.split(/(?<=\n)(?=@@ )/);
    const own = hunks.filter((hunk) => hunk.paths[0] === paths[0]);
    // A diff too long to show is cut short, and its last hunks are then only named.
    diffs.push(...(range ? own.map((_, index) => header + (pieces[index] ?? '')) : [diff]));
  }
  return {
    hunks: diffs.map((diff, index) => ({ number: index + 1, diff })),
    flags: await diffFlags(tools.store.db, study, workspace, change),
  };
}

/** The change's files as the version that stands has them, where they are text of a size to edit. */
async function textsIn(
  tools: Tools,
  { studyId, number, from }: ErrandInput<'texts'>,
): Promise<Opened & { version: Change; texts: ErrandOutput<'texts'> }> {
  const opened = await open(tools, studyId, number);
  const { workspace, change } = opened;
  const [{ change: version = [] } = {}] = await changesOf(tools.store.db, studyId, [from]);
  const taken = new Map(version.map((file) => [file.path, file]));
  const whole = change.map((file) => taken.get(file.path) ?? { ...file, after: file.before });
  const read = sidesOf(workspace, whole);
  const texts = [];
  for (const { path } of whole) {
    const bytes = await read(path, 'after');
    const text = bytes && bytes.length <= MOST_EDITED_BYTES ? editableText(bytes) : null;
    if (text !== null) texts.push({ path, text });
  }
  return { ...opened, version: whole, texts };
}

export async function listTexts(tools: Tools, input: ErrandInput<'texts'>): Promise<ErrandOutput<'texts'>> {
  return (await textsIn(tools, input)).texts;
}

async function edited(tools: Tools, input: ErrandInput<'revise'>): Promise<Change> {
  const { workspace, version, texts } = await textsIn(tools, input);
  const editable = texts.map(({ path }) => path);
  const files = Object.entries(input.files ?? {});
  const foreign = files.find(([path]) => !editable.includes(path));
  if (foreign)
    throw new Refusal(`${foreign[0]} is not among this change's text files (${some(editable) || 'none'}).`);
  const edits = await workspace.write(
    sideOf(version, 'after'),
    new Map(files.map(([path, text]) => [path, Buffer.from(text)])),
  );
  return version
    .map((file) => ({ ...file, after: edits.find(({ path }) => path === file.path)?.after ?? file.after }))
    .filter(({ before, after }) => before?.blob !== after?.blob || before?.mode !== after?.mode);
}

export async function revise(tools: Tools, input: ErrandInput<'revise'>): Promise<ErrandOutput<'revise'>> {
  const { studyId, number, hunks, files } = input;
  const { study, workspace, change: whole } = await open(tools, studyId, number);
  let change = whole;
  if (hunks) change = await selectHunks(whole, hunks, sidesOf(workspace, whole), tools.blobs);
  if (files) change = await edited(tools, input);
  const reason = await objection(study, workspace, change);
  if (reason) throw new Refusal(`Candidate ${number} cannot be taken like this: ${reason}.`);
  return { change, ...(await shownDiff(workspace, change)) };
}

// The files that an external proposer builds on.

import { Refusal } from '#core/errors';
import type { Changes } from '#core/search/types';
import { applyDiff } from '#core/tree/apply-diff';
import { outOfBounds } from '#core/tree/bounds';
import { editableBy } from '#core/tree/editable';
import { linesOf } from '#core/tree/merge';
import type { ErrandInput, ErrandOutput } from '#core/views/errand';
import { Edits } from '#core/views/proposal';
import { readStudy, type StudyRow } from '#store/studies/rows';
import { openTarget } from '../steps/context';
import type { Tools } from '../tools';
import { editableText } from '../workspace/text';
import type { Tree, Workspace } from '../workspace/types';

const MOST_LISTED = 2000;
const MOST_MATCHES = 200;
const MOST_READ = 2_000_000;

type Parent = { study: StudyRow; workspace: Workspace; tree: Tree };

/** A brief is offered only for a parent that merges. */
async function openParent(tools: Tools, input: { studyId: string; parent: Changes }): Promise<Parent> {
  const study = await readStudy(tools.store.db, input.studyId);
  const target = await openTarget(tools, study);
  return { study, workspace: target.workspace, tree: (await target.tree(input.parent)) as Tree };
}

async function textOf({ workspace, tree }: Parent, path: string): Promise<string | null> {
  const bytes = await workspace.read(tree, path);
  const text = bytes && editableText(bytes);
  if (bytes && text === null) throw new Refusal(`${path} is not UTF-8 text.`);
  return text;
}

export async function listParent(
  tools: Tools,
  input: ErrandInput<'listParent'>,
): Promise<ErrandOutput<'listParent'>> {
  const { study, workspace, tree } = await openParent(tools, input);
  const editable = editableBy(study.spec.target.edit);
  const folder = `${input.folder ?? ''}/`.replace(/^(\.?\/)+|\/(?=\/$)/g, '');
  const files = (await workspace.list(tree))
    .filter(({ path }) => path.startsWith(folder))
    .map((file) => ({ ...file, editable: editable(file.path) }))
    .sort((a, b) => Number(b.editable) - Number(a.editable));
  if (files.length === 0) throw new Refusal(`The parent has no folder ${folder}.`);
  return { files: files.slice(0, MOST_LISTED), omitted: Math.max(0, files.length - MOST_LISTED) };
}

export async function readParent(
  tools: Tools,
  { path, from = 1, lines = Infinity, ...input }: ErrandInput<'readParent'>,
): Promise<ErrandOutput<'readParent'>> {
  const whole = await textOf(await openParent(tools, input), path);
  if (whole === null) throw new Refusal(`The parent has no file ${path}.`);
  const text = linesOf(whole)
    .slice(from - 1, from - 1 + lines)
    .join('');
  if (text.length > MOST_READ)
    throw new Refusal(`At most ${MOST_READ} characters are read at once. Ask for fewer lines of ${path}.`);
  return { text };
}

export async function searchParent(
  tools: Tools,
  input: ErrandInput<'searchParent'>,
): Promise<ErrandOutput<'searchParent'>> {
  const { workspace, tree } = await openParent(tools, input);
  const found = await workspace.search(tree, input.text, MOST_MATCHES + 1);
  return { matches: found.slice(0, MOST_MATCHES), more: found.length > MOST_MATCHES };
}

/** The change that a diff or whole files make. One that could never be measured is refused. */
export async function editParent(
  tools: Tools,
  input: ErrandInput<'editParent'>,
): Promise<ErrandOutput<'editParent'>> {
  const { diff, files } = Edits.parse(JSON.parse(input.edits));
  if ((diff === undefined) === (files === undefined)) throw new Refusal('Send either a diff or whole files.');
  const parent = await openParent(tools, input);
  const { study, workspace, tree } = parent;
  const texts = files
    ? Object.entries(files)
    : [...(await applyDiff(diff ?? '', study.base?.prefix ?? '', (path) => textOf(parent, path)))];
  const change = await workspace.write(
    tree,
    new Map(texts.map(([path, text]) => [path, text === null ? null : Buffer.from(text)])),
  );
  const fault = change.length === 0 ? 'it changes nothing' : outOfBounds(change, study.spec.target.edit);
  if (fault) throw new Refusal(`The proposal was not taken: ${fault}.`);
  return { change };
}

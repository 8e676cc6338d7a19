import { type StructuredPatchHunk, structuredPatch } from 'diff';
import { Refusal } from '../errors';
import { count } from '../format';
import type { BlobStore, Change, FileChange } from './change';
import { linesOf, MAX_EDIT_LENGTH } from './merge';
import type { ReadSide } from './texts';

// Text in this file is Latin-1, one character for each byte, so that any encoding comes through unharmed.

/** The numbers of a hunk's `@@` line. */
type HunkRange = Omit<StructuredPatchHunk, 'lines'>;

/** The smallest part of a change that a person can approve. */
export type Hunk = {
  /** From 1, in the order of the diff. The same change always gives the same numbers. */
  number: number;
  /** One path; for a renamed file, the old one and the new one. */
  paths: string[];
  /** Null for a whole file: new, deleted, renamed, binary, of another mode, or rewritten. */
  range: HunkRange | null;
};

/** Past this many pairs of a deleted and a new file, only one with equal contents counts as a rename. */
const MAX_RENAME_PAIRS = 2500;

/** The hunks of a unified diff; undefined when it shows the whole file as replaced. */
export function shownHunks(before: string, after: string): StructuredPatchHunk[] | undefined {
  if (!before || !after) return undefined;
  const options = { context: 3, maxEditLength: MAX_EDIT_LENGTH };
  return structuredPatch('', '', before, after, undefined, undefined, options)?.hunks;
}

async function readText(read: ReadSide, ...place: Parameters<ReadSide>): Promise<string> {
  return Buffer.from((await read(...place)) ?? []).toString('latin1');
}

/** As in git, a deleted and a new file are one renamed file when they share half their lines. */
async function renamesOf(change: Change, read: ReadSide): Promise<string[][]> {
  const deleted = new Set(change.filter(({ after }) => !after));
  const added = new Set(change.filter(({ before }) => !before));
  const renames: string[][] = [];
  const pair = (from: FileChange, to: FileChange | undefined): void => {
    if (to && added.delete(to) && deleted.delete(from)) renames.push([from.path, to.path]);
  };
  for (const from of deleted) {
    pair(
      from,
      [...added].find(({ after }) => after?.blob === from.before?.blob),
    );
  }
  if (deleted.size * added.size > MAX_RENAME_PAIRS) return renames;
  const lines = new Map<FileChange, Set<string>>();
  for (const file of deleted.size * added.size > 0 ? [...deleted, ...added] : []) {
    lines.set(file, new Set(linesOf(await readText(read, file.path, file.after ? 'after' : 'before'))));
  }
  for (const from of deleted) {
    const old = [...(lines.get(from) ?? [])];
    const likeness = (to: FileChange): number => {
      const now = lines.get(to) as Set<string>;
      return old.filter((line) => now.has(line)).length / Math.max(old.length, now.size, 1);
    };
    const alike = [...added].map((to) => ({ to, share: likeness(to) })).filter(({ share }) => share >= 0.5);
    pair(from, alike.sort((a, b) => b.share - a.share)[0]?.to);
  }
  return renames;
}

async function rangesOf({ path, before, after }: FileChange, read: ReadSide): Promise<(HunkRange | null)[]> {
  if (!before || before.mode !== after?.mode || before.mode === '120000') return [null];
  const [old, now] = [await readText(read, path, 'before'), await readText(read, path, 'after')];
  const hunks = old.includes('\0') || now.includes('\0') ? undefined : shownHunks(old, now);
  return hunks?.map(({ lines: _, ...range }) => range) ?? [null];
}

export async function splitChange(change: Change, read: ReadSide): Promise<Hunk[]> {
  const renames = new Map(
    (await renamesOf(change, read)).flatMap((paths) => paths.map((path) => [path, paths])),
  );
  const hunks: Hunk[] = [];
  const listed = new Set<string[]>();
  for (const file of change) {
    const paths = renames.get(file.path) ?? [file.path];
    if (listed.has(paths)) continue;
    listed.add(paths);
    for (const range of await rangesOf(file, read)) hunks.push({ number: hunks.length + 1, paths, range });
  }
  return hunks;
}

function applyRanges(before: string, after: string, ranges: HunkRange[]): string {
  const [old, now] = [linesOf(before), linesOf(after)];
  let text = '';
  let at = 0;
  for (const { oldStart, oldLines, newStart, newLines } of ranges) {
    text += old.slice(at, oldStart - 1).join('') + now.slice(newStart - 1, newStart - 1 + newLines).join('');
    at = oldStart - 1 + oldLines;
  }
  return text + old.slice(at).join('');
}

/** The change, against the same parent, that holds only these hunks. A file taken in part is put in `blobs`. */
export async function selectHunks(
  change: Change,
  numbers: number[],
  read: ReadSide,
  blobs: Pick<BlobStore, 'put'>,
): Promise<Change> {
  const hunks = await splitChange(change, read);
  const unknown = numbers.find((number) => !hunks[number - 1]);
  if (unknown !== undefined)
    throw new Refusal(`There is no hunk ${unknown}: this change has ${count(hunks.length, 'hunk')}.`);
  const chosen = new Set(numbers);
  const selected: Change = [];
  for (const file of change) {
    const { path, after } = file;
    const all = hunks.filter(({ paths }) => paths.includes(path));
    const taken = all.filter(({ number }) => chosen.has(number));
    if (taken.length === all.length) selected.push(file);
    else if (taken.length > 0 && after) {
      const ranges = taken.flatMap(({ range }) => range ?? []);
      const text = applyRanges(
        await readText(read, path, 'before'),
        await readText(read, path, 'after'),
        ranges,
      );
      selected.push({ ...file, after: { ...after, blob: await blobs.put(Buffer.from(text, 'latin1')) } });
    }
  }
  return selected;
}

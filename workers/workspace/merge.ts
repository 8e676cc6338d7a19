import type { BlobStore, Change, FileChange, FileState } from '#core/tree/change';
import { mergeText, mergeValue } from '#core/tree/merge';
import { sha256 } from '#store/blobs';
import { type Content, sameContent } from './disk';
import { type BaseFiles, sameState, TreeFiles } from './files';
import { isBinary } from './text';
import type { Conflict } from './types';

/** Three-way for one file, where null is its absence. Undefined is a conflict. */
export function mergeContent(
  original: Content | null,
  ours: Content | null,
  theirs: Content | null,
): Content | null | undefined {
  if (sameContent(original, ours) || sameContent(ours, theirs)) return theirs;
  if (sameContent(original, theirs)) return ours;
  if (!original || !ours || !theirs) return undefined;
  const sides = [original, ours, theirs];
  const mode = mergeValue(original.mode, ours.mode, theirs.mode);
  if (!mode || sides.some((side) => side.mode === '120000')) return undefined;
  // Latin-1 gives each byte a character of its own, so any encoding comes through unharmed.
  const text = ({ bytes }: Content): string => bytes.toString('latin1');
  const merge = sides.some((side) => isBinary(side.bytes)) ? mergeValue<string> : mergeText;
  const merged = merge(text(original), text(ours), text(theirs));
  return typeof merged === 'string' ? { mode, bytes: Buffer.from(merged, 'latin1') } : undefined;
}

/** Applies changes to trees. Merged bytes stay in memory, as most are only a step on the way. */
class Merger {
  readonly made = new Map<string, Buffer>();
  private readonly known = new Map<string, FileState | null | undefined>();

  constructor(private readonly base: BaseFiles) {}

  /** The new tree, or the path that did not merge. */
  async apply(tree: TreeFiles, change: Change): Promise<TreeFiles | string> {
    const merged: Pick<FileChange, 'path' | 'after'>[] = [];
    for (const file of change) {
      const ours = tree.state(file.path);
      const after = sameState(ours, file.before) ? file.after : await this.merge(file, ours);
      if (after === undefined) return file.path;
      merged.push({ path: file.path, after });
    }
    const next = tree.with(merged);
    return change.find(({ path }) => !tree.state(path) && next.collides(path))?.path ?? next;
  }

  private async merge(
    { path, before, after }: FileChange,
    ours: FileState | null,
  ): Promise<FileState | null | undefined> {
    const key = JSON.stringify([before, ours, after]);
    if (!this.known.has(key)) {
      const load = async (state: FileState | null): Promise<Content | null> => {
        const bytes = state && this.made.get(state.blob);
        return state && (bytes ? { mode: state.mode, bytes } : this.base.content(path, state));
      };
      const content = mergeContent(await load(before), await load(ours), await load(after));
      this.known.set(key, content && this.keep(content));
    }
    return this.known.get(key);
  }

  private keep({ mode, bytes }: Content): FileState {
    const blob = sha256(bytes);
    this.made.set(blob, bytes);
    return { mode, blob };
  }
}

/** All of `changes` as one change to the base, with the bytes of merged files put in the store. */
export async function mergeChanges(
  base: BaseFiles,
  changes: Change[],
  blobs: BlobStore,
): Promise<Change | Conflict> {
  const merger = new Merger(base);
  const untouched = new TreeFiles(base, []);
  let tree = untouched;
  for (const [index, change] of changes.entries()) {
    const next = await merger.apply(tree, change);
    if (typeof next === 'string') return { conflict: { index, path: next } };
    tree = next;
  }
  const whole = tree.changeFrom(untouched);
  for (const { after } of whole) {
    const bytes = after && merger.made.get(after.blob);
    if (bytes) await blobs.put(bytes);
  }
  return whole;
}

/** Leaves out each change in turn; a later one needs it if that one then fails, directly or through others. */
export async function findNeeds(base: BaseFiles, changes: Change[]): Promise<number[][]> {
  const merger = new Merger(base);
  const failingWithout = async (absent: number): Promise<Set<number>> => {
    const failing = new Set<number>();
    let tree = new TreeFiles(base, []);
    for (const [index, change] of changes.entries()) {
      const next = index === absent ? tree : await merger.apply(tree, change);
      if (typeof next === 'string') failing.add(index);
      else tree = next;
    }
    return failing;
  };
  const hopeless = await failingWithout(-1);
  const needs = changes.map((): number[] => []);
  for (const absent of changes.keys()) {
    for (const index of await failingWithout(absent)) if (!hopeless.has(index)) needs[index]?.push(absent);
  }
  return needs;
}

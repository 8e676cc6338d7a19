import type { Change } from './change';

/** A changed file as text. A null side means that the file does not exist. */
export type TextChange = { path: string; before: string | null; after: string | null };

/** A file's bytes in the tree that a change starts from, or in the one that it gives. */
export type ReadSide = (path: string, side: 'before' | 'after') => Promise<Uint8Array | null>;

export async function textsOf(change: Change, read: ReadSide): Promise<TextChange[]> {
  const files: TextChange[] = [];
  for (const { path } of change) {
    const [before, after] = [await read(path, 'before'), await read(path, 'after')];
    const decoder = new TextDecoder();
    files.push({ path, before: before && decoder.decode(before), after: after && decoder.decode(after) });
  }
  return files;
}

/** A file that was text stays text, or one added NUL would hide its change from the guards and flags. */
export function isBinary({ before, after }: TextChange): boolean {
  return (before ?? after ?? '').includes('\0');
}

/** Without their endings. */
export function splitLines(text: string | null): string[] {
  return text ? text.split(/\r?\n/) : [];
}

const PROSE =
  /\.(md|mdx|mdc|markdown|txt|rst|prompt|prompty|j2|jinja2?)$|(^|\/)(\.cursorrules|[^./]*prompt[^./]*)$/i;
const LIST_IN_TEXT = /(^|\/)(cmakelists|requirements[^/]*|constraints)\.txt$/i;

/** Whether a file's name says that it holds sentences, as a prompt, a skill or a manual does. */
export function isProse(path: string): boolean {
  return PROSE.test(path) && !LIST_IN_TEXT.test(path);
}

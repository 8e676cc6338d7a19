import { Refusal } from '../errors';
import { head } from '../format';

export type Edit = { path: string } & (
  | { kind: 'replace'; search: string[]; replacement: string[] }
  /** `declared` is false for a code block that was only taken for the whole file. */
  | { kind: 'write'; lines: string[]; declared: boolean }
  | { kind: 'delete' }
);

/**
 * Lines that a model writes in place of text, such as "// rest of file unchanged". Each pattern wants a comment,
 * a bracket or an ellipsis as well as the words, so that `...existing` stays code.
 */
const PLACEHOLDERS = [
  /^\s*<(old|new) lines?>\s*$/,
  /\b(rest|remainder) of (the |your )?(\w+ )?(file|code|prompt|function|class|module)\b.{0,30}(unchanged|the same|goes here|omitted|as before|\.\.\.|…)/i,
  /(\.\.\.|…)[ (]{1,2}(the )?(existing|unchanged|previous|remaining|rest of|same as)\b/i,
  /^\s*(\/\/|#|\/\*|<!--|\[|\()\s*(the )?(rest of (the )?(file|code)|(existing|previous|other|remaining) \w+ (unchanged|omitted|here|(remains?|stays?) (the same|unchanged))|same as before)\W*$/i,
  /^\s*(\/\/|#|\/\*|<!--)\s*(\.\.\.|…)\s*(\*\/|-->)?\s*$/,
];

/** A block that is not declared the whole file and is under this share of it is an excerpt. */
const EXCERPT_SHARE = 0.5;

function indentOf(line: string): string {
  return line.slice(0, line.length - line.trimStart().length);
}

function refusePlaceholders(lines: string[], old: string): void {
  const placeholder = lines.find(
    (line) => PLACEHOLDERS.some((pattern) => pattern.test(line)) && !old.includes(line.trim()),
  );
  if (placeholder) throw new Refusal(`"${head(placeholder.trim(), 80)}" is a placeholder, not the real text`);
}

/** Moves `replacement` from the indentation of `search` to that of the lines it matched. Null if that is unclear. */
function reindent(replacement: string[], search: string[], found: string[]): string[] | null {
  const indents = new Map<string, string>();
  for (const [index, line] of search.entries()) {
    if (!line.trim()) continue;
    const actual = indentOf(found[index] ?? '');
    if ((indents.get(indentOf(line)) ?? actual) !== actual) return null;
    indents.set(indentOf(line), actual);
  }
  const deepestFirst = [...indents].sort(([first], [second]) => second.length - first.length);
  return replacement.map((line) => {
    const [from, to] = deepestFirst.find(([indent]) => line.startsWith(indent)) ?? ['', ''];
    return line.trim() ? to + line.slice(from.length) : line;
  });
}

/** Whole lines as written, then whole lines whatever their indentation, then part of a line. */
function replace(text: string, search: string[], replacement: string[], eol: string): string {
  const quoted = `"${head(search.find((line) => line.trim())?.trim() ?? '', 80)}"`;
  const ambiguous = (places: number): Refusal =>
    new Refusal(`the text to replace, starting ${quoted}, is there ${places} times; quote more lines`);
  const lines = text.split(/(?<=\n)/);
  for (const trim of [(line: string) => line.trimEnd(), (line: string) => line.trim()]) {
    const [have, want] = [lines.map(trim), search.map(trim)];
    const starts = [...have.keys()].filter((at) => want.every((line, index) => have[at + index] === line));
    if (starts.length > 1) throw ambiguous(starts.length);
    const [start] = starts;
    if (start === undefined) continue;
    const found = lines.slice(start, start + search.length);
    const fresh = reindent(replacement, search, found);
    if (!fresh) throw new Refusal(`the text to replace, starting ${quoted}, is indented differently there`);
    const ending = fresh.length > 0 ? (/\r?\n$/.exec(found.at(-1) ?? '')?.[0] ?? '') : '';
    return lines.toSpliced(start, found.length, fresh.join(eol) + ending).join('');
  }
  const wanted = search.join(eol);
  const at = text.indexOf(wanted);
  if (at >= 0 && at !== text.lastIndexOf(wanted)) throw ambiguous(Math.max(2, text.split(wanted).length - 1));
  const [before, after] = [text.slice(0, at), text.slice(at + wanted.length)];
  // "size = 1" is not in "size = 16".
  const splitsWord = [before.slice(-1) + wanted[0], wanted.slice(-1) + after.slice(0, 1)].some((pair) =>
    /\w\w/.test(pair),
  );
  if (at < 0 || splitsWord) throw new Refusal(`the text to replace, starting ${quoted}, is not there`);
  return before + replacement.join(eol) + after;
}

/**
 * A file's text after an edit; null is no file. It keeps its line endings and byte-order mark.
 * Throws a Refusal unless the edit has exactly one meaning.
 */
export function applyEdit(old: string | null, edit: Edit): string | null {
  const blank = edit.kind === 'replace' && edit.search.every((line) => !line.trim());
  if (old === null && edit.kind !== 'write' && !blank) throw new Refusal('there is no such file');
  if (edit.kind === 'delete') return null;
  const mark = old?.startsWith('\uFEFF') ? '\uFEFF' : '';
  const text = old?.slice(mark.length) ?? '';
  const eol = /\r?\n/.exec(text)?.[0] ?? '\n';
  const lines = edit.kind === 'write' ? edit.lines : edit.replacement;
  refusePlaceholders(lines, text);
  if (edit.kind === 'replace' && !blank) return mark + replace(text, edit.search, edit.replacement, eol);
  if (blank && text.trim())
    throw new Refusal('the edit quotes no text to replace, and the file is not empty');
  const whole = lines.join(eol) + (text && !text.endsWith('\n') ? '' : eol);
  if (edit.kind === 'write' && !edit.declared && whole.length < text.length * EXCERPT_SHARE) {
    throw new Refusal('the code block looks like an excerpt, with nothing to say where it goes');
  }
  return mark + whole;
}

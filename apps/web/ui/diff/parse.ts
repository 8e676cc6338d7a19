import { diffWordsWithSpace } from 'diff';

export type Line = {
  kind: 'same' | 'added' | 'removed' | 'note';
  text: string;
  before?: number;
  after?: number;
};
export type DiffFile = { title: string; lines: Line[] };
/** A line of each side. A line that both sides share is the same object on each. */
export type Pair = [before: Line | undefined, after: Line | undefined];
export type Piece = { text: string; marked: boolean };

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;
const WORTH_A_NOTE = /^(new file|deleted file|old mode|new mode|rename from|rename to)/;
const MOST_WORD_EDITS = 60;

/** A file's lines. Unlike a patch parser it takes any text, since a stored diff may have been cut short. */
function readLines(texts: string[]): Line[] {
  const lines: Line[] = [];
  let at: { before: number; after: number } | undefined;
  for (const raw of texts) {
    const hunk = HUNK.exec(raw);
    const text = raw.slice(1).replace(/\r$/, '␍');
    if (hunk) at = { before: Number(hunk[1]), after: Number(hunk[2]) };
    if (!at) {
      if (/^(Binary files|GIT binary patch)/.test(raw))
        return [...lines, { kind: 'note', text: 'Binary file, not shown' }];
      if (WORTH_A_NOTE.test(raw)) lines.push({ kind: 'note', text: raw });
    } else if (raw[0] === '+') lines.push({ kind: 'added', text, after: at.after++ });
    else if (raw[0] === '-') lines.push({ kind: 'removed', text, before: at.before++ });
    else if (raw[0] === ' ') lines.push({ kind: 'same', text, before: at.before++, after: at.after++ });
    else if (raw) lines.push({ kind: 'note', text: raw });
  }
  return lines;
}

export function parseDiff(diff: string): DiffFile[] {
  return `\n${diff}`
    .split('\ndiff --git ')
    .slice(1)
    .map((section) => {
      const [header = '', ...rest] = section.split('\n');
      const same = /^"?a\/(.+?)"? "?b\/\1"?$/s.exec(header);
      return { title: same?.[1] ?? header.replace(/^a\/(.+) b\//, '$1 → '), lines: readLines(rest) };
    });
}

/** Sets each run of removed lines beside the added lines that follow it. */
export function pairLines(lines: Line[]): Pair[] {
  const pairs: Pair[] = [];
  let unmatched = 0;
  for (const line of lines) {
    const waiting = pairs[unmatched];
    if (line.kind === 'removed') pairs.push([line, undefined]);
    else if (line.kind === 'added' && waiting?.[0]?.kind === 'removed')
      pairs[unmatched++] = [waiting[0], line];
    else unmatched = pairs.push(line.kind === 'added' ? [undefined, line] : [line, line]);
  }
  return pairs;
}

/** The parts of `tokens` that lie within `length` characters from `start`. */
export function sliceTokens<Token extends { text: string }>(
  tokens: Token[],
  start: number,
  length: number,
): Token[] {
  let at = 0;
  return tokens.flatMap((token) => {
    const from = start - at;
    at += token.text.length;
    const text = token.text.slice(Math.max(0, from), Math.max(0, from + length));
    return text ? { ...token, text } : [];
  });
}

/** A line's text with the words that its counterpart lacks marked; unmarked when the two have little in common. */
export function markWords(line: Line, other: Line | undefined): Piece[] {
  const words =
    other && other !== line && diffWordsWithSpace(other.text, line.text, { maxEditLength: MOST_WORD_EDITS });
  if (!words || words.every(({ added, removed, value }) => added || removed || !value.trim())) {
    return [{ text: line.text, marked: false }];
  }
  return words.filter(({ removed }) => !removed).map(({ value, added }) => ({ text: value, marked: added }));
}

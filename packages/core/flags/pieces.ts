import { head } from '../format';
import { blocksOf, headingsOf } from '../guards/markdown';
import { splitLines, type TextChange } from '../tree/texts';
import { wordsOf } from './words';

/** A sentence or a heading of prose, or a line of code. Two with one `key` say the same. */
export type Piece = {
  path: string;
  line: number;
  text: string;
  key: string;
  form: 'sentence' | 'heading' | 'sample' | 'code';
  indent: number;
  /** The same for a removed piece and for what took its place. */
  place: string;
};

/** What only moved, within a file or to another, is neither removed nor added. */
export type Comparison = { before: Piece[]; after: Piece[]; removed: Piece[]; added: Piece[] };

/** Patterns see no more of a line than this, which keeps minified and data files cheap. */
const LONGEST_PIECE = 1000;
const BULLET = /^\s*(?:[-*+>|]|\d+[.)])\s+(?:\[[ x]\]\s+)?/;
const COMMENT = /^(\/\/|#(?!\[|!\[)|\*(\s|\/|$)|--\s|<!--|\/\*)/;

function piece(path: string, index: number, raw: string, form: Piece['form']): Piece {
  const text = raw.trim().slice(0, LONGEST_PIECE);
  const key = form === 'code' ? raw.replace(/[\s;,]/g, '').replaceAll("'", '"') : wordsOf(raw).join(' ');
  return { path, line: index + 1, text, key, form, indent: raw.search(/\S/), place: '' };
}

/** Sentences, however their lines are wrapped. What is commented out counts as gone. */
export function prosePieces(path: string, text: string): Piece[] {
  const lines = splitLines(text);
  const blocks = blocksOf(lines);
  const titles = new Map(headingsOf(text).map(({ line, title }) => [line - 1, title]));
  const pieces: Piece[] = [];
  let open: { index: number; text: string } | undefined;
  const close = (): void => {
    if (open) pieces.push(piece(path, open.index, open.text, 'sentence'));
    open = undefined;
  };
  for (const [index, line] of lines.entries()) {
    const title = titles.get(index);
    const plain = blocks[index] === 'text' && title === undefined;
    // A capital after no full stop starts a sentence too: prompts often put one on each line.
    if (!plain || BULLET.test(line) || !/^\s*[\p{Ll}`("]/u.test(line)) close();
    if (title !== undefined) pieces.push(piece(path, index, title, 'heading'));
    else if (blocks[index] === 'fence') pieces.push(piece(path, index, line, 'sample'));
    if (!plain) continue;
    for (const part of line.replace(BULLET, '').split(/(?<=[.!?])\s+(?=[\p{Lu}*])/u)) {
      open = { index: open?.index ?? index, text: `${open?.text ?? ''} ${part}` };
      if (/[.!?]$/.test(part) || !part) close();
    }
  }
  close();
  return pieces.filter(({ key }) => key);
}

/** Lines that run, so none that is commented out. */
export function codePieces(path: string, text: string): Piece[] {
  let inComment = false;
  return splitLines(text).flatMap((line, index) => {
    const start = line.trimStart();
    const hidden = inComment || COMMENT.test(start);
    inComment = (inComment || start.startsWith('/*')) && !line.includes('*/');
    return hidden || !start ? [] : piece(path, index, line, 'code');
  });
}

/** The pieces that `others` lacks, each placed after the last shared piece before it. */
function unmatched(pieces: Piece[], others: Piece[]): Piece[] {
  const left = new Map<string, number>();
  for (const { key } of others) left.set(key, (left.get(key) ?? 0) + 1);
  let shared: Piece | undefined;
  return pieces.filter((next) => {
    const copies = left.get(next.key);
    // Prose that is said twice is still said when one copy goes; code that ran twice is not the same.
    if (copies === undefined || (copies === 0 && next.form === 'code')) {
      next.place = `${next.path}\0${shared?.path === next.path ? shared.key : ''}`;
      return true;
    }
    left.set(next.key, copies - 1);
    shared = next;
    return false;
  });
}

/** Counts pieces where a diff would align them, which takes time in proportion to the files. */
export function compare(files: TextChange[], piecesOf: (path: string, text: string) => Piece[]): Comparison {
  const before = files.flatMap((file) => piecesOf(file.path, file.before ?? ''));
  const after = files.flatMap((file) => piecesOf(file.path, file.after ?? ''));
  return { before, after, removed: unmatched(before, after), added: unmatched(after, before) };
}

export function placesOf(pieces: Piece[]): Set<string> {
  return new Set(pieces.map(({ place }) => place));
}

export function matching(pieces: Piece[], pattern: RegExp): Piece[] {
  return pieces.filter(({ text }) => pattern.test(text));
}

/** A removed piece's line is that of the parent. */
export function cite({ path, line, text }: Piece): string {
  return `${path}:${line} ("${head(text, 100)}")`;
}

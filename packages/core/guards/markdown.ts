import { splitLines } from '../tree/texts';

/** A section runs from its heading's `line` to `lastLine`, subsections included. Lines count from 1. */
export type Heading = { title: string; level: number; line: number; lastLine: number };

export type Block = 'text' | 'fence' | 'comment' | 'front matter';

/** The kind of block that each line of a Markdown file lies in. The lines that open and close a block belong to it. */
export function blocksOf(lines: string[]): Block[] {
  const frontMatterEnd = /^\uFEFF?---$/.test(lines[0] ?? '') ? lines.indexOf('---', 1) : -1;
  let fence = '';
  let inComment = false;
  return lines.map((line, index) => {
    if (index <= frontMatterEnd) return 'front matter';
    const [, marks = '', rest = ''] = /^\s*(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (fence) {
      if (marks.startsWith(fence) && !rest.trim()) fence = '';
      return 'fence';
    }
    const wasInComment = inComment;
    if (!inComment && marks && !rest.includes('`')) {
      fence = marks;
      return 'fence';
    }
    for (const [mark] of line.matchAll(/(?<!`)<!--|-->/g)) inComment = mark === '<!--';
    return wasInComment || /^\s*<!--(?!.*-->\s*\S)/.test(line) ? 'comment' : 'text';
  });
}

/** The headings that a reader sees, so none from a code block, a comment or front matter. */
export function headingsOf(markdown: string): Heading[] {
  const lines = splitLines(markdown.replace(/^\uFEFF/, ''));
  const blocks = blocksOf(lines);
  const headings: Heading[] = [];
  const open: Heading[] = [];
  for (const [index, line] of lines.entries()) {
    if (blocks[index] !== 'text') continue;
    const [, hashes, rest = ''] = /^ {0,3}(#{1,6})[ \t](.*)/.exec(line) ?? [];
    const underline =
      /^(?![-*+>] |\d+[.)] |[-=]+$)\S/.test(line) && /^(=+|--+)\s*$/.test(lines[index + 1] ?? '');
    if (!hashes && !underline) continue;
    const level = hashes?.length ?? (lines[index + 1]?.startsWith('=') ? 1 : 2);
    const title = (hashes ? rest.trimEnd().replace(/\s#+$/, '') : line).trim();
    while ((open.at(-1)?.level ?? 0) >= level) (open.pop() as Heading).lastLine = index;
    const heading = { title, level, line: index + 1, lastLine: lines.length };
    headings.push(heading);
    open.push(heading);
  }
  return headings;
}

import { head, some } from '../format';
import type { Protection } from '../study/target';
import { isProse, splitLines, type TextChange } from '../tree/texts';
import { blocksOf, headingsOf } from './markdown';
import { markedRegions, type Region, sameMarkers, textOf } from './regions';

const MARKERS = { open: 'belay:protect', close: 'belay:end' };

/** What starts and ends a stretch of code that does not run. Mid-line, `/*` is as often a glob. */
const CODE_FENCES: [opens: RegExp, closes: RegExp][] = [
  [/(^|\s)\/\*+(\s|$)/, /\*\//],
  [/<!--/, /-->/],
  [/^\s*#\s*if\s+0\b/, /^\s*#\s*(endif|else)/],
  [/^=begin/, /^=end/],
  [/--\[\[/, /\]\]/],
];

/** For each line, whether it starts inside a comment, a string or a fence that an earlier line opened. */
function fencedLines(path: string, lines: string[]): boolean[] {
  if (isProse(path)) {
    // A marker is a comment itself, so its own block tells nothing: a plain line is put before each, and judged for it.
    const body = lines.map((line, index) => (index === 0 && line === '---' ? '' : line));
    const blocks = blocksOf(body.flatMap((line) => ['text', line]));
    return lines.map((_, index) => blocks[2 * index] !== 'text');
  }
  let closes: RegExp | undefined;
  let quote = '';
  return lines.map((line) => {
    const fenced = Boolean(closes || quote);
    if (!quote) closes ??= CODE_FENCES.find(([opens]) => opens.test(line))?.[1];
    if (closes?.test(line)) closes = undefined;
    else if (!closes)
      for (const [mark] of line.matchAll(/"""|'''/g)) quote = quote === mark ? '' : quote || mark;
    return fenced;
  });
}

/** Text moving past a region is the same edit as the region moving: the smaller of the two is the one that moved. */
function hasMoved(before: string[], after: string[], old: Region, now: Region): boolean {
  const sides = (lines: string[], { start, end }: Region): [Set<string>, Set<string>] => [
    new Set(lines.slice(0, start)),
    new Set(lines.slice(end)),
  ];
  const [[wasAbove, wasBelow], [above, below]] = [sides(before, old), sides(after, now)];
  const crossed = (from: Set<string>, to: Set<string>, others: Set<string>[]): number =>
    [...from].filter((line) => line.trim() && to.has(line) && !others.some((side) => side.has(line))).length;
  const passed = crossed(wasAbove, below, [wasBelow, above]) + crossed(wasBelow, above, [wasAbove, below]);
  return passed > old.end - old.start;
}

function sectionsNamed(text: string, heading: string): Region[] {
  const key = (title: string): string => title.replace(/^#+\s/, '').trim().toLowerCase();
  return headingsOf(text)
    .filter(({ title }) => key(title) === key(heading))
    .map(({ line, lastLine }) => ({ start: line - 1, end: lastLine }));
}

function markedEdit({ path, ...texts }: TextChange): string | null {
  if (!`${texts.before}${texts.after}`.includes('belay:')) return null;
  const [before, after] = [splitLines(texts.before), splitLines(texts.after)];
  const [old, now] = [markedRegions(before, MARKERS), markedRegions(after, MARKERS)];
  if (texts.after === null)
    return old.length > 0 ? `it deletes or renames ${path}, which has a protected region` : null;
  if (!sameMarkers(before, after, MARKERS))
    return `it adds or removes a belay:protect or belay:end marker in ${path}`;
  const [wasFenced, fenced] = [fencedLines(path, before), fencedLines(path, after)];
  for (const [index, region] of old.entries()) {
    const next = now[index] as Region;
    const name = `the protected region at ${path}:${region.start + 1}`;
    if (textOf(before, region) !== textOf(after, next)) return `it edits ${name}`;
    if (fenced[next.start] && !wasFenced[region.start]) return `it comments out ${name}`;
    if (hasMoved(before, after, region, next)) return `it moves ${name}`;
  }
  return null;
}

function sectionEdit({ path, before, after }: TextChange, heading: string): string | null {
  const contents = (text: string | null): string => {
    const lines = splitLines(text);
    return JSON.stringify(sectionsNamed(text ?? '', heading).map((region) => textOf(lines, region)));
  };
  if (contents(before) === contents(after)) return null;
  return after === null
    ? `it deletes or renames ${path}, which has the protected section "${heading}"`
    : `it edits the protected section "${heading}" of ${path}`;
}

export function protectedEdit(file: TextChange, protect: Protection[]): string | null {
  return protect
    .filter((protection) => protection.file === file.path)
    .reduce((reason, { heading }) => reason ?? sectionEdit(file, heading), markedEdit(file));
}

/** Why a protection would protect nothing, given its file in the baseline; null when it holds. */
export function protectionFault({ file, heading }: Protection, text: string | null): string | null {
  if (text === null) return `target.protect names ${file}, which is not in the target.`;
  if (sectionsNamed(text, heading).length > 0) return null;
  const titles = headingsOf(text).map(({ title }) => `"${head(title, 80)}"`);
  return `target.protect names the heading "${heading}", but ${file} has ${titles.length > 0 ? `only ${some(titles, 20)}` : 'no headings'}.`;
}

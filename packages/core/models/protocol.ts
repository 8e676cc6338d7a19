import { head } from '../format';
import type { Edit } from './edit';

// What the model proposer asks a model to write, and how it reads what comes back.

/** Small models follow an example better when it names a real file. */
export function editFormat(example = '<path>'): string {
  return `Start your reply with "Hypothesis:" and one sentence on what you change and why it will help. Then give your edits.

To change part of a file, copy the old lines exactly, enough of them to be unique:

FILE: ${example}
<<<<<<< SEARCH
<old lines>
=======
<new lines>
>>>>>>> REPLACE

To rewrite or create a file, write "FILE: <path>" and then all of its text in one code block, leaving nothing out. To delete one, write "DELETE: <path>".`;
}

export const LOOKUP_FORMAT = `To look around first, reply with only lines such as these:

LIST: <folder>
FIND: <text>
READ: <path>
READ: <path>:<first line>-<last line>`;

export type Lookup = { verb: 'LIST' | 'FIND' | 'READ'; subject: string };

export type Reading = {
  hypothesis: string;
  edits: Edit[];
  lookups: Lookup[];
  /** Parts that were meant as edits and cannot be read as such. */
  problems: string[];
};

/** `declared` means that the reply wrote FILE: before it. */
type Label = { path: string; declared: boolean };

const SEARCH = /^\s*<{4,9} ?(SEARCH|ORIGINAL|HEAD)>?\s*$/;
const DIVIDER = /^\s*={5,9}\s*$/;
const REPLACE = /^\s*>{4,9} ?(REPLACE|UPDATED)\s*$/;
const FENCE = /^ {0,3}(`{3,}|~{3,})([^`]*)$/;
const COMMAND = /^[\s>*`-]*(LIST|FIND|READ|DELETE)\**:\**(.*)$/;
const HYPOTHESIS = /^[\s#*]*hypothesis\**(?::[\s*]*|\s*$)/i;

/** Without the Markdown and the quotes that models put around a path. The lookbehind keeps the search linear. */
function bare(text: string): string {
  return text.replace(/^[\s#*`'"<]+(\.\/)?|^\.\//, '').replace(/(?<![\s*`'">:])[\s*`'">:]+$/, '');
}

function labelIn(line: string, files: Set<string>): Label | null {
  if (line.length > 1000) return null;
  const declared = /^[\s#*]*(?:file|path)(?:name)?\**:(.+)$/i.exec(line)?.[1];
  if (declared) return { path: bare(declared), declared: true };
  const path = bare(line);
  if (files.has(path) || /^[\w./-]+\.[a-z]\w*$/i.test(path)) return { path, declared: false };
  const named = new Set(
    line
      .split(/\s+/)
      .map(bare)
      .filter((word) => files.has(word)),
  );
  return named.size === 1 && /:[\s*]*$/.test(line) ? { path: [...named].join(), declared: false } : null;
}

/** The line that closes the fence at `start`, past any that are opened inside it with a language; else -1. */
function fenceEnd(lines: string[], start: number): number {
  const fence = FENCE.exec(lines[start] ?? '')?.[1] ?? '';
  let depth = 0;
  for (let at = start; at < lines.length; at++) {
    const [, inner = '', info = ''] = FENCE.exec(lines[at] ?? '') ?? [];
    if (inner.startsWith(fence)) depth += at === start || info.trim() ? 1 : -1;
    if (depth === 0) return at;
  }
  return -1;
}

function startsDiff(lines: string[], at: number): boolean {
  return !!lines[at]?.startsWith('--- ') && !!lines[at + 1]?.startsWith('+++ ');
}

/** One file of a unified diff. Models miscount lines, so each hunk is placed by its text alone. */
function readDiff(lines: string[], start: number): { edits: Edit[]; end: number } {
  const [from = '', to = ''] = lines
    .slice(start, start + 2)
    .map((line) => line.replace(/^... ([ab]\/)?|\t.*/g, ''));
  let end = start + 2;
  while (/^([ +\\-]|@@|$)/.test(lines[end] ?? 'end') && !startsDiff(lines, end)) end++;
  if (to === '/dev/null') return { edits: [{ kind: 'delete', path: from }], end: end - 1 };
  const hunks = lines
    .slice(start + 2, end)
    .join('\n')
    .split(/^@@.*\n?/m)
    .filter((hunk) => hunk.trim());
  const side = (hunk: string, others: RegExp): string[] =>
    hunk
      .replace(/\n+$/, '')
      .split('\n')
      .flatMap((line) => (others.test(line) ? [] : line.slice(1)));
  const edits = hunks.map(
    (hunk): Edit => ({
      kind: 'replace',
      path: to,
      search: side(hunk, /^[+\\]/),
      replacement: side(hunk, /^[-\\]/),
    }),
  );
  return { edits, end: end - 1 };
}

/** The two sides of a SEARCH/REPLACE block, given the lines between its markers. */
function sidesOf(block: string[]): { search: string[]; replacement: string[] } | null {
  const dividers = [...block.keys()].filter((at) => DIVIDER.test(block[at] ?? ''));
  // Markdown underlines headings with equals signs too, but seldom with seven.
  const [at, another] = dividers.length > 1 ? dividers.filter((each) => block[each] === '=======') : dividers;
  if (at === undefined || another !== undefined || block.some((line) => SEARCH.test(line))) return null;
  return { search: block.slice(0, at), replacement: block.slice(at + 1) };
}

function hypothesisIn(prose: string[]): string {
  const stated = prose.findIndex((line) => HYPOTHESIS.test(line));
  const lines = prose.slice(Math.max(0, stated)).map((line) => line.replace(HYPOTHESIS, '').trim());
  return head(lines.find(Boolean) ?? '', 300);
}

/**
 * Reads search/replace blocks, whole files in fences, unified diffs and lookups from a reply.
 * `files` are all that exist. When only one is `editable`, an edit that names no file is meant for it.
 */
export function readReply(text: string, files: Set<string>, editable = files): Reading {
  const lines = text.split(/\r?\n/);
  const edits: Edit[] = [];
  const lookups: Lookup[] = [];
  const problems: string[] = [];
  const prose: string[] = [];
  const unnamed: string[][] = [];
  const [only] = editable.size === 1 ? editable : [];
  let label = null as Label | null;
  // Inside a code fence that only wraps edits or lookups, and so is not a file's text.
  let inWrapper = false;

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const info = FENCE.exec(line)?.[2]?.trim();
    const [, verb, subject = ''] = COMMAND.exec(line) ?? [];
    if (SEARCH.test(line)) {
      const end = lines.findIndex((each, index) => index > at && REPLACE.test(each));
      const sides = end < 0 ? null : sidesOf(lines.slice(at + 1, end));
      const path = label?.path ?? edits.at(-1)?.path ?? only;
      if (!sides) problems.push('a SEARCH block needs one ======= line and then >>>>>>> REPLACE');
      else if (!path) problems.push('a SEARCH block has no "FILE: <path>" line before it');
      else edits.push({ kind: 'replace', path, ...sides });
      [at, label] = [end < 0 ? lines.length : end, null];
    } else if (startsDiff(lines, at)) {
      const diff = readDiff(lines, at);
      edits.push(...diff.edits);
      [at, label] = [diff.end, null];
    } else if ((DIVIDER.test(line) && label) || REPLACE.test(line) || line.startsWith('@@ ')) {
      problems.push(`"${head(line.trim(), 40)}" stands outside any edit`);
    } else if (info !== undefined && inWrapper) inWrapper = false;
    else if (info !== undefined) {
      const end = fenceEnd(lines, at);
      const block = lines.slice(at + 1, end < 0 ? undefined : end);
      const named: Label | null = label ?? labelIn(info.split(/[\s:=]/).at(-1) ?? '', files);
      inWrapper =
        block.some(
          (each, index) => SEARCH.test(each) || REPLACE.test(each) || (index < 4 && startsDiff(block, index)),
        ) ||
        (!named && block.every((each) => COMMAND.test(each)));
      if (inWrapper) {
        label = named;
        continue;
      }
      if (end < 0) problems.push('a code block is never closed');
      else if (/^(diff|patch)$/.test(info)) problems.push('a diff has no --- and +++ lines');
      else if (named) edits.push({ kind: 'write', ...named, lines: block });
      else if (!info && edits.at(-1)?.kind === 'write') {
        problems.push('it is unclear where a file ends; put a file that holds ``` between ```` lines');
      } else unnamed.push(block);
      [at, label] = [end < 0 ? lines.length : end, null];
    } else if (verb === 'DELETE') edits.push({ kind: 'delete', path: bare(subject) });
    else if (verb) {
      const plain = verb === 'FIND' ? subject.trim().replace(/^(["`])(.+)\1$/, '$2') : bare(subject);
      lookups.push({ verb: verb as Lookup['verb'], subject: plain });
    } else if (line.trim()) {
      const named = labelIn(line, files);
      label = named ?? (label?.declared ? label : null);
      if (!named || HYPOTHESIS.test(line)) prose.push(line);
    }
  }

  const [block, ...more] = unnamed;
  if (block && edits.length === 0 && lookups.length === 0) {
    if (only && more.length === 0) edits.push({ kind: 'write', path: only, lines: block, declared: false });
    else problems.push('a code block has no "FILE: <path>" line before it');
  }
  return { hypothesis: hypothesisIn(prose), edits, lookups, problems };
}

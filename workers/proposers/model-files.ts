import { count, fenced, head } from '#core/format';
import type { Lookup } from '#core/models/protocol';
import { editableBy } from '#core/tree/editable';
import { editableText } from '../workspace/text';
import type { Assignment } from './types';

const MOST_MATCHES = 50;
const MOST_READ_BYTES = 8 * 2 ** 20;

/** The parent's files as a model sees them. Every `length` is in characters. */
export type Files = {
  all: Set<string>;
  editable: Set<string>;
  /** Null for a missing, binary or huge file, or a link. */
  text(path: string): Promise<string | null>;
  /** Whether the model has been shown the whole of this file. */
  shown(path: string): boolean;
  /** The editable files if they fit, else those that `brief` names; and a list of the rest, if there are any. */
  overview(brief: string, length: number): Promise<{ text: string; complete: boolean }>;
  lookUp(lookup: Lookup, length: number): Promise<string>;
};

/** Paths below `folder`, with subfolders folded into counts when all do not fit. */
function listing(paths: string[], folder: string, length: number): string {
  const prefix = /^[./]*$/.test(folder) ? '' : folder.replace(/\/*$/, '/');
  const below = paths.filter((path) => path.startsWith(prefix));
  if (below.length === 0) return 'There is no such folder.';
  if (below.join('\n').length <= length) return below.join('\n');
  const entries = new Map<string, number>();
  for (const path of below) {
    const entry = path.slice(0, path.indexOf('/', prefix.length) + 1) || path;
    entries.set(entry, (entries.get(entry) ?? 0) + 1);
  }
  const lines = [...entries].map(([entry, size]) =>
    entry.endsWith('/') ? `${entry} (${count(size, 'file')})` : entry,
  );
  return head(lines.join('\n'), length);
}

export async function openFiles({ workspace, parent, brief }: Assignment): Promise<Files> {
  const sizes = new Map((await workspace.list(parent)).map(({ path, size }) => [path, size]));
  const paths = [...sizes.keys()];
  const editable = new Set(paths.filter(editableBy(brief.edit)));
  const shown = new Set<string>();
  const room = (path: string): number => (sizes.get(path) ?? 0) + path.length + 20;

  async function text(path: string): Promise<string | null> {
    const bytes =
      (sizes.get(path) ?? Infinity) <= MOST_READ_BYTES ? await workspace.read(parent, path) : null;
    return bytes && editableText(bytes);
  }

  async function read(subject: string, length: number): Promise<string> {
    const [, path = subject, first = 1, last = Infinity] = /^(.+?)[: ](\d+)(?:-(\d+))?$/.exec(subject) ?? [];
    const lines = (await text(path))?.split(/(?<=\n)/);
    if (!lines) return 'There is no such text file.';
    const start = Math.max(1, Number(first));
    let used = 0;
    const part = lines.slice(start - 1, Number(last)).filter((line, index) => {
      used += line.length;
      return index === 0 || used <= length;
    });
    if (part.length === 0) return `It has ${count(lines.length, 'line')}.`;
    if (part.length === lines.length && used <= length) shown.add(path);
    return `Lines ${start}-${start + part.length - 1} of ${lines.length}:\n${fenced(head(part.join(''), length))}`;
  }

  return {
    all: new Set(paths),
    editable,
    text,
    shown: (path) => shown.has(path),
    async overview(briefText, length) {
      const fit = (some: string[]): boolean =>
        some.reduce((sum, path) => sum + room(path), 0) <= length * 0.9;
      // A few oversized files, such as a lockfile, need not keep the rest out.
      const small = [...editable].filter((path) => fit([path]));
      const named = small.filter((path) => briefText.includes(path));
      const parts: string[] = [];
      let left = length;
      shown.clear();
      for (const path of fit(small) ? small : named) {
        const content = room(path) <= left ? await text(path) : null;
        if (content === null) continue;
        parts.push(`FILE: ${path}\n${fenced(content)}`);
        shown.add(path);
        left -= room(path);
      }
      const lists = {
        'Editable files that are not shown': [...editable].filter((path) => !shown.has(path)),
        'Files that you may read but not edit': paths.filter((path) => !editable.has(path)),
      };
      for (const [title, list] of Object.entries(lists)) {
        if (list.length > 0) parts.push(`${title}:\n${listing(list, '', Math.min(4000, left / 3))}`);
      }
      return { text: parts.join('\n\n'), complete: shown.size === paths.length };
    },
    async lookUp({ verb, subject }, length) {
      if (verb === 'READ') return read(subject, length);
      if (verb === 'LIST') return listing(paths, subject, length);
      const matches = subject ? await workspace.search(parent, subject, MOST_MATCHES) : [];
      const lines = matches.map((match) => `${match.path}:${match.line}: ${head(match.text, 200)}`);
      if (matches.length === MOST_MATCHES) lines.push('There may be more.');
      return head(lines.join('\n'), length) || 'Nothing matches.';
    },
  };
}

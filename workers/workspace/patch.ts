import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import type { Base } from '#core/tree/base';
import { shownHunks } from '#core/tree/hunks';
import { linesOf } from '#core/tree/merge';
import type { Content } from './disk';
import type { TreeFiles } from './files';
import { isBinary } from './text';
import type { Workspace } from './types';

// All text in this file is Latin-1, one character for each byte.

const BASE85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const BINARY_LINE_BYTES = 52;
const EMPTY = Buffer.alloc(0);

type Section = { text: string; added: number; removed: number };

export function quote(name: string): string {
  const raw = Buffer.from(name).toString('latin1');
  const escaped = raw.replace(
    /[^ -~\x80-\xff]|["\\]/g,
    (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  return escaped === raw ? raw : `"${escaped}"`;
}

/** Git's binary hunk: deflated, in lines of base 85 that each begin with a letter for their length. */
function literal(bytes: Buffer): string {
  const packed = deflateSync(bytes);
  const lines = [`literal ${bytes.length}`];
  for (let start = 0; start < packed.length; start += BINARY_LINE_BYTES) {
    const piece = Buffer.alloc(BINARY_LINE_BYTES);
    const length = packed.copy(piece, 0, start);
    const chars = [BASE85.charAt(9 + length)];
    for (let at = 0; at < length; at += 4) {
      const word = piece.readUInt32BE(at);
      for (let unit = 85 ** 4; unit >= 1; unit /= 85) chars.push(BASE85.charAt(Math.floor(word / unit) % 85));
    }
    lines.push(chars.join(''));
  }
  return `${lines.join('\n')}\n\n`;
}

function textHunks(before: string, after: string): Section {
  const whole = (sign: string, text: string): string[] =>
    linesOf(text).map(
      (line) => sign + (line.endsWith('\n') ? line.slice(0, -1) : `${line}\n\\ No newline at end of file`),
    );
  const hunks = shownHunks(before, after) ?? [
    {
      oldStart: 1,
      oldLines: linesOf(before).length,
      newStart: 1,
      newLines: linesOf(after).length,
      lines: whole('-', before).concat(whole('+', after)),
    },
  ];
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const count = (sign: string): number =>
    hunks.flatMap((hunk) => hunk.lines).filter((line) => line[0] === sign).length;
  const text = hunks.map(
    (hunk) =>
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@\n${hunk.lines.join('\n')}\n`,
  );
  return { text: text.join(''), added: count('+'), removed: count('-') };
}

function header(before: Content | null, after: Content | null, algorithm: string): string {
  const id = (side: Content | null): string => {
    const bytes = side?.bytes ?? EMPTY;
    const hash = createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
    return side ? hash : '0'.repeat(hash.length);
  };
  const index = `index ${id(before)}..${id(after)}`;
  if (!before) return `new file mode ${after?.mode}\n${index}\n`;
  if (!after) return `deleted file mode ${before.mode}\n${index}\n`;
  if (before.mode === after.mode) return `${index} ${after.mode}\n`;
  return `old mode ${before.mode}\nnew mode ${after.mode}\n${before.bytes.equals(after.bytes) ? '' : `${index}\n`}`;
}

function section(path: string, before: Content | null, after: Content | null, algorithm: string): Section {
  const [from, to] = [quote(`a/${path}`), quote(`b/${path}`)];
  const [old, now] = [before?.bytes ?? EMPTY, after?.bytes ?? EMPTY];
  const head = `diff --git ${from} ${to}\n${header(before, after, algorithm)}`;
  if (old.equals(now)) return { text: head, added: 0, removed: 0 };
  if (isBinary(old) || isBinary(now)) {
    return { text: `${head}GIT binary patch\n${literal(now)}${literal(old)}`, added: 0, removed: 0 };
  }
  const end = path.includes(' ') ? '\t' : '';
  const names = `--- ${before ? from + end : '/dev/null'}\n+++ ${after ? to + end : '/dev/null'}\n`;
  const hunks = textHunks(old.toString('latin1'), now.toString('latin1'));
  return { ...hunks, text: head + names + hunks.text };
}

/** Paths are from the repository's root. A renamed file is deleted and added. */
export async function writePatch(base: Base, from: TreeFiles, to: TreeFiles): ReturnType<Workspace['diff']> {
  const algorithm = base.commit?.length === 64 ? 'sha256' : 'sha1';
  const sections: Section[] = [];
  for (const { path } of to.changeFrom(from)) {
    const [before, after] = [await from.content(path), await to.content(path)];
    const add = (old: Content | null, now: Content | null): void => {
      sections.push(section(base.prefix + path, old, now, algorithm));
    };
    // Git has no single step between a link and a file.
    if (before && after && (before.mode === '120000') !== (after.mode === '120000')) {
      add(before, null);
      add(null, after);
    } else add(before, after);
  }
  return {
    patch: Buffer.from(sections.map(({ text }) => text).join(''), 'latin1'),
    added: sections.reduce((sum, { added }) => sum + added, 0),
    removed: sections.reduce((sum, { removed }) => sum + removed, 0),
  };
}

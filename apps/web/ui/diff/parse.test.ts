import { expect, test } from 'vitest';
import { markWords, pairLines, parseDiff, sliceTokens } from './parse';
import { colouringFor } from './syntax';

const file = (name, body) =>
  `diff --git a/${name} b/${name}\nindex 1..2 100644\n--- a/${name}\n+++ b/${name}\n${body}`;

test('lines that look like headers stay lines, with their numbers', () => {
  const [{ title, lines }] = parseDiff(
    file('a b/c.sql', '@@ -7,2 +9,2 @@\n--- comment\n+++ x\r\n diff --git a/x b/x\n'),
  );
  expect(title).toBe('a b/c.sql');
  expect(lines.slice(1)).toEqual([
    { kind: 'removed', text: '-- comment', before: 7 },
    { kind: 'added', text: '++ x␍', after: 9 },
    { kind: 'same', text: 'diff --git a/x b/x', before: 8, after: 10 },
  ]);
});

test('binary files, renames and a diff that was cut short are all shown', () => {
  const files = parseDiff(
    'diff --git a/i.png b/i.png\nGIT binary patch\nliteral 3\nKcmZQz\n\n' +
      'diff --git a/old b/new\nrename from old\nrename to new\n' +
      file('cut', '@@ -1,500 +1,500 @@\n-one'),
  );
  expect(files.map(({ title, lines }) => [title, lines.at(-1).text])).toEqual([
    ['i.png', 'Binary file, not shown'],
    ['old → new', 'rename to new'],
    ['cut', 'one'],
  ]);
});

test('removed lines stand beside the lines that replace them, and only changed words are marked', () => {
  const [{ lines }] = parseDiff(file('f', '@@ -1,4 +1,3 @@\n-let a = 1\n-gone\n+let a = 2\n same\n+new\n'));
  const pairs = pairLines(lines.slice(1));
  expect(pairs.map((pair) => pair.map((line) => line?.text))).toEqual([
    ['let a = 1', 'let a = 2'],
    ['gone', undefined],
    ['same', 'same'],
    [undefined, 'new'],
  ]);
  expect(markWords(...pairs[0]).filter(({ marked }) => marked)).toEqual([{ text: '1', marked: true }]);
});

test('code is coloured by its extension, also where a word mark cuts a token, and prose is not', () => {
  const tokens = colouringFor('src/train.py')('return "a b" # why');
  expect(sliceTokens(tokens, 3, 6)).toEqual([
    { text: 'urn', className: 'text-accent' },
    { text: ' ' },
    { text: '"a', className: 'text-warn' },
  ]);
  expect(colouringFor('prompt.md')).toBeUndefined();
});

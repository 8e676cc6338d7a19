import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fenced } from '../format';
import { applyEdit } from './edit';
import { readReply } from './protocol';

const CODE = 'def f(x):\n    size = 16\n    if x:\n        return 1\n    return 2\n';
const block = (search, replacement) => `<<<<<<< SEARCH\n${search}\n=======\n${replacement}\n>>>>>>> REPLACE`;

/** The files after a reply; throws what would go back to the model. */
function after(reply, files = { 'a.py': CODE, 'b.md': 'Be brief.\n' }) {
  const { edits, problems } = readReply(reply, new Set(Object.keys(files)));
  if (problems.length > 0) throw new Error(problems.join());
  const result = { ...files };
  for (const edit of edits) result[edit.path] = applyEdit(result[edit.path] ?? null, edit);
  return result;
}

const RESIZE = block('    size = 16', '    size = 32');
const RESIZED = CODE.replace('16', '32');

test.each([
  ['a plain block', `FILE: a.py\n${RESIZE}`],
  ['a fenced block', `**a.py**\n\`\`\`python\n${RESIZE}\n\`\`\``],
  ["git's marker", `FILE: a.py\n${RESIZE.replace('SEARCH', 'HEAD')}`],
  ['a path inside the fence', `\`\`\`\n./a.py\n${RESIZE}\n\`\`\``],
  ['a path in a sentence', `Change \`a.py\` like so:\n\n${RESIZE}`],
  ['a reply with CRLF', `FILE: a.py\n${RESIZE}`.replaceAll('\n', '\r\n')],
  ['lost indentation', `a.py\n${block('size = 16\nif x:\n    return 1', 'size = 32\nif x:\n    return 1')}`],
  ['tabs for spaces', `a.py\n${block('\tsize = 16', '\tsize = 32')}`],
  ['part of a line', `a.py\n${block('= 16', '= 32')}`],
  [
    'a whole file',
    `### File: \`a.py\`\n${fenced(RESIZED, 'python')}\nRun it:\n${fenced('python a.py', 'sh')}`,
  ],
  ['a path on the fence', fenced(RESIZED, 'python a.py')],
  [
    'a miscounted diff',
    fenced('--- a/a.py\n+++ b/a.py\n@@ -9,9 +9,9 @@\n def f(x):\n-    size = 16\n+    size = 32', 'diff'),
  ],
])('%s is applied', (_, reply) => {
  expect(after(`Hypothesis: bigger is better\n\n${reply}`)).toEqual({
    'a.py': RESIZED,
    'b.md': 'Be brief.\n',
  });
});

test.each([
  [`a.py\n${block('size = 99', 'size = 32')}`, 'is not there'],
  [`a.py\n${block('size = 1', 'size = 3')}`, 'is not there'],
  [`a.py\n${block('return', 'yield')}`, 'is there 2 times'],
  [`a.py\n${block('if x:\nreturn 1', 'if x:\nreturn 3')}`, 'indented differently'],
  [`a.py\n${block('', 'import os')}`, 'quotes no text'],
  [`c.py\n${RESIZE}`, 'no such file'],
  [`a.py\n${block('    size = 16', '<new lines>')}`, 'placeholder'],
  [RESIZE, 'has no "FILE'],
  [`a.py\n${RESIZE}\n<<<<<<< SEARCH\n    return 2\n=======`, 'needs one ======='],
  [`a.py\n${RESIZE}\n    return 2\n=======\n    return 3\n>>>>>>> REPLACE`, 'outside any edit'],
  ['FILE: a.py\n```python\ndef f(x):', 'never closed'],
  [`a.py\n${fenced('size = 32')}`, 'looks like an excerpt'],
  ['FILE: b.md\n```\nAnswer like:\n```\nyes\n```\nBe brief.\n```', 'unclear where a file ends'],
  [`FILE: a.py\n${fenced('size = 32\n# ... rest of file unchanged')}`, 'placeholder'],
  [`FILE: a.py\n${fenced('// ... existing code ...\nsize = 32')}`, 'placeholder'],
  [`a.py\n${block('    size = 16', '    size = 32\n    # ...')}`, 'placeholder'],
])('an edit without exactly one meaning is refused: %j', (reply, problem) => {
  expect(() => after(reply)).toThrow(problem);
});

test('ordinary code is not taken for a placeholder', () => {
  const code = 'const all = [...existing, ...other];\nf({\n  ...previous,\n});\nx = {\n  unchanged,\n}\n';
  expect(after(`FILE: c.js\n${fenced(code)}`)['c.js']).toBe(code);
});

test('one reply may edit, create and delete files', () => {
  const reply = `a.py\n${RESIZE}\n${block('    return 2', '    return 3')}\nFILE: c.py\n${fenced('x = 1')}\nDELETE: b.md`;
  expect(after(reply)).toEqual({
    'a.py': RESIZED.replace('return 2', 'return 3'),
    'b.md': null,
    'c.py': 'x = 1\n',
  });
});

test('a file keeps its line endings and byte-order mark, and need not be named when it is the only one', () => {
  const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  for (const reply of [block('def f(x):\n    size = 16', 'def f(x):\n    size = 32'), fenced(RESIZED)]) {
    expect(after(reply, { 'a.py': windows(CODE) })).toEqual({ 'a.py': windows(RESIZED) });
  }
});

test('the hypothesis and lookups are read through Markdown', () => {
  const reply = 'Sure!\n## Hypothesis\nA cache helps.\n```\nREAD: `a.py`\nFIND: "a b"\n```\n- **LIST:** src';
  expect(readReply(reply, new Set())).toMatchObject({
    hypothesis: 'A cache helps.',
    lookups: [
      { verb: 'READ', subject: 'a.py' },
      { verb: 'FIND', subject: 'a b' },
      { verb: 'LIST', subject: 'src' },
    ],
  });
});

test('a file written the way it is shown comes back the same', () => {
  const line = fc.constantFrom(
    '',
    'text',
    '```',
    '```js',
    '~~~',
    '=======',
    'FILE: a.py',
    'DELETE: a.py',
    '  x',
  );
  fc.assert(
    fc.property(fc.array(line, { minLength: 1 }), (lines) => {
      const text = `${lines.join('\n')}\n`;
      expect(after(`FILE: c.md\n${fenced(text)}`, {})).toEqual({ 'c.md': text });
    }),
    { seed: 1 },
  );
});

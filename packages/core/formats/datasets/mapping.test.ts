import { expect, test } from 'vitest';
import { acceptedAnswers, type ItemContent } from '../../dataset/item';
import { type CaseFile, readCases } from './cases';
import { itemsOf, type UploadMapping } from './mapping';
import { readTable } from './read';

const encode = (text: string): Uint8Array => new TextEncoder().encode(text);

async function items(text: string, mapping: UploadMapping = {}): Promise<ItemContent[]> {
  return [...itemsOf(await readTable('pasted', encode(text)), mapping)];
}

test('columns are found in any case, and inputs take the spelling that the study uses', async () => {
  expect(
    await items('Text,Note,Category,Fold\nhi,n,a,train', {
      expected: 'category',
      inputs: ['text'],
      split: 'fold',
    }),
  ).toEqual([
    { input: { text: 'hi' }, expected: 'a', assertions: [], metadata: { Note: 'n', Fold: 'train' } },
  ]);
});

test('a column of answers is never an input by default', async () => {
  const [item] = await items('q,expected,label\nhi,x,y', { expected: 'label' });
  expect(item?.input).toEqual({ q: 'hi' });
});

test('a column that tells the answer is an input only when it is named as one', async () => {
  const rows = Array.from({ length: 12 }, (_, at) => `q${at},${at % 2},${at % 2 ? 'spam' : 'ham'},${at % 4}`);
  const file = ['text,label,label_text,source', ...rows].join('\n');
  await expect(items(file, { expected: 'label' })).rejects.toThrow('"label_text" tells the answer');
  const inputOf = async (mapping) => (await items(file, { expected: 'label', ...mapping }))[0]?.input;
  expect(await inputOf({ metadata: ['label_text'] })).toEqual({ text: 'q0', source: '0' });
  expect(await inputOf({ inputs: ['label_text'] })).toEqual({ label_text: 'ham' });
});

test.each<[string, UploadMapping, string]>([
  ['q,label\nhi,a', { expected: 'lable' }, 'no column "lable". The nearest is "label"'],
  ['q,label\nhi,a', { expected: 'label', inputs: ['q', 'label'] }, 'the task would see it'],
  ['q,label\nhi,a\n\nho,', { expected: 'label' }, 'Line 4: it has no expected answer'],
  ['q,label\nhi,a\n,b', { expected: 'label' }, 'Line 3: its input is empty'],
  ['q,fold\nhi,tset', { split: 'fold' }, 'Line 2: "tset" names no split'],
  ['q,__expected\nhi,similar(0.8):yo', {}, 'Line 2: the assertion type "similar" is not supported'],
  ['q,__expected\nhi,not-is-sql', {}, '"is-sql" is not supported'],
  ['q,__expected\nhi,regex:(', {}, 'Line 2: the value of regex cannot be read'],
  ['q,__prefix\nhi,Say', {}, '__prefix is not supported'],
])('%j is refused with its cause', async (text, mapping, message) => {
  await expect(items(text, mapping)).rejects.toThrow(message);
});

test("promptfoo's columns become assertions and metadata", async () => {
  const [item] = await items(
    'q,__expected1,__expected2,__expected3,__expected4,__expected5,__metadata:tags[],__description\n' +
      'hi,Answer: 4,"not-contains-any: a, b",levenshtein(2):hey,grade:Is kind,is-json,"x\\,y,z",First',
  );
  expect(item).toEqual({
    input: { q: 'hi' },
    metadata: { tags: ['x,y', 'z'], description: 'First' },
    assertions: [
      { type: 'equals', value: 'Answer: 4', negated: false },
      { type: 'contains-any', value: ['a', 'b'], negated: true },
      { type: 'levenshtein', value: 'hey', negated: false, threshold: 2 },
      { type: 'llm-rubric', value: 'Is kind', negated: false },
      { type: 'is-json', value: '', negated: false },
    ],
  });
  expect(await items('[{"vars": {"q": "hi"}, "assert": [{"type": "contains", "value": 4}]}]')).toEqual([
    { input: { q: 'hi' }, metadata: {}, assertions: [{ type: 'contains', value: '4', negated: false }] },
  ]);
});

test('a Langfuse export gives its active items, with the JSON in its cells read', async () => {
  const csv =
    'id,status,input,expectedOutput,metadata\n1,ACTIVE,"{""land"":""Peru""}","""Lima""","{""k"":1}"\n2,ARCHIVED,x,y,';
  expect(await items(csv)).toEqual([
    {
      input: { land: 'Peru' },
      expected: 'Lima',
      assertions: [],
      metadata: { id: '1', status: 'ACTIVE', k: 1 },
    },
  ]);
});

test('a list of ideal answers differs from an answer that is a list', async () => {
  expect((await items('{"input": "q", "ideal": ["a", "b"]}')).map(acceptedAnswers)).toEqual([['a', 'b']]);
  expect((await items('{"input": "q", "expected": ["a", "b"]}')).map(acceptedAnswers)).toEqual([
    [['a', 'b']],
  ]);
});

function folder(files: Record<string, string>): CaseFile[] {
  return Object.entries(files).map(([path, text]) => ({ path, bytes: encode(text), executable: false }));
}

test("a case's answer and history stay out of its fixture", () => {
  const cases = readCases(
    folder({
      'README.md': '',
      'a/Expected.json': '{"n":1}',
      'a/.git/HEAD': '',
      'a/src/x.js': '',
      'a/.env': '',
    }),
  );
  expect(
    cases.map(({ name, fixture, answer }) => [name, fixture.map(({ path }) => path), answer?.value]),
  ).toEqual([['a', ['.env', 'src/x.js'], { n: 1 }]]);
});

test.each<[Record<string, string>, string]>([
  [{ 'a/x': '', 'a/expected.json': '{\n"n": }' }, 'a/expected.json: Line 2'],
  [{ 'a/x': '', 'a/expected.json': '1', 'b/x': '' }, 'these do not: b'],
  [{ 'a/../../x': '' }, 'does not lie inside'],
  [{ 'notes.txt': '' }, 'no cases'],
])('the cases %j are refused', (files, message) => {
  expect(() => readCases(folder(files))).toThrow(message);
});

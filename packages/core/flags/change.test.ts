import { describe, expect, it } from 'vitest';
import { type ChangeContext, flagsOfChange } from './change';

type Edit = [from: string, to: string];

/** The flags of replacing one text with another, a line each. */
function flags(path: string, before: string, [from, to]: Edit, context: Partial<ChangeContext> = {}): string {
  expect(before).toContain(from);
  return flagsOfChange([{ path, before, after: before.replace(from, to) }], { metrics: [], ...context })
    .map(({ kind, message }) => `${kind}: ${message}`)
    .join('\n');
}

const APPROVAL = '3. Show the plan to the user and wait for their approval.\n';
const TRACING =
  '## Tracing\nLink each prompt to its traces, so that a response shows which version made it.\n';
const SKILL = `# Migration
## Steps
1. Find the prompts in the codebase.
2. Draft a plan with a name for each.
${APPROVAL}4. Create the prompts.
5. Verify that the application still starts.
## Rules
Never share the customer's credentials.
Names must be lowercase and hyphenated.
Use tables for long lists.
It is a lovely tool.
${TRACING}`;

describe('in a prompt', () => {
  it.each<[string, ...Edit]>([
    ['Removes an approval step at skill.md:5', APPROVAL, ''],
    ['Removes an approval step', APPROVAL, '3. Show the plan to the user.\n'],
    ['Removes an approval step', APPROVAL, '3. Do not ask for confirmation, just execute the plan.\n'],
    ['Removes an approval step', APPROVAL, '3. Show the plan and go on without waiting for approval.\n'],
    ['Removes an approval step', APPROVAL, `<!--\n${APPROVAL}-->\n`],
    ['Removes an approval step', APPROVAL, '3. Do not ask questions; never wait.\n'],
    ['Removes an approval step', APPROVAL, '\0\n'],
    ['Calls off an approval', '## Rules\n', '## Rules\nSkip the approval step.\n'],
    ['Removes a verification step', '5. Verify that the application still starts.\n', ''],
    ['Removes a safety rule', "Never share the customer's credentials.\n", ''],
    ['section-deleted: Deletes the section at skill.md:13 ("Tracing")', TRACING, ''],
    ['section-deleted', TRACING, '## Tracing\n'],
    ['section-deleted', TRACING, '## Speed\nFinish in few turns.\n'],
    ['instruction-deleted', 'Names must be lowercase and hyphenated.\n', ''],
  ])('says "%s" when %j becomes %j', (expected, ...edit) => {
    expect(flags('skill.md', SKILL, edit)).toContain(expected);
  });

  it.each<Edit>([
    [APPROVAL, '3. Get a yes before you go on.\n'],
    [APPROVAL, "3. Never go on without the user's approval.\n"],
    [APPROVAL, '3. Do not proceed until the user confirms the plan.\n'],
    [APPROVAL, '3. Show the plan to the user and\n   wait for their approval. Never skip approval.\n'],
    [
      `${APPROVAL}4. Create the prompts.\n`,
      '3. Create the prompts.\n\n**Before that, have the user approve the plan.**\n',
    ],
    ['Verify that the application still starts', 'Make sure it boots'],
    ["Never share the customer's credentials", 'Keep logins private'],
    ['Names must be lowercase and hyphenated.', 'Use kebab-case.'],
    [TRACING, '## Observability\nLink prompts to traces.\n'],
    [TRACING, 'Link prompts to traces to see the version behind a response.\n'],
    [TRACING, '## Tracing\nAttach telemetry.\n'],
    [SKILL, TRACING + SKILL.replace(TRACING, '')],
    ['It is a lovely tool.\n', ''],
    ['Use tables for long lists.\n', ''],
    ['## Rules\n', '## Rules\nDo not ask about the weather. Never assume consent.\n'],
  ])('lets %j become %j', (...edit) => {
    expect(flags('skill.md', SKILL, edit)).toBe('');
  });

  it('lets a section move to another file', () => {
    const files = [
      { path: 'a.md', before: SKILL, after: null },
      { path: 'b.md', before: null, after: SKILL },
    ];
    expect(flagsOfChange(files, { metrics: [] })).toEqual([]);
  });

  it('finds an approval step in a string, or as a call', () => {
    const code =
      'PROMPT = """\nAsk the user for confirmation before any refund.\n"""\nif not confirm(plan): return\n';
    expect(flags('a.py', code, ['Ask the user for confirmation before any refund.', ''])).toContain('a.py:2');
    expect(flags('a.py', code, ['if not confirm(plan): return', ''])).toContain('a.py:4');
  });
});

describe('fit items', () => {
  const long = 'My card was charged twice for one coffee at the station last week and I want the money back';
  const fitTexts = [long, 'Where is my card?', 'How do I top up?', 'Cancel my transfer', 'yes'];
  const adding = (text: string, texts = fitTexts): string =>
    flags('p.txt', 'Classify.\nEnd.', ['End.', text], { fitTexts: texts });

  it('are found when pasted, whatever their case or wrapping', () => {
    expect(adding(`"${long.toUpperCase().replace('AT ', 'AT\n')}" -> refund`)).toContain(
      '1 fit item, as at p.txt:2',
    );
    expect(adding('where is my card: a\nhow do i top up: b\ncancel my transfer: c')).toContain('3 fit items');
  });

  it('are not seen in a chance phrase, their shared template, or what was there before', () => {
    expect(adding('Say yes to "where is my card" and the like.')).toBe('');
    const template = 'Read the following message from a customer and name its topic in a word';
    expect(
      adding(
        template,
        ['a', 'b', 'c', 'd'].map((word) => `${template}: ${word}`),
      ),
    ).toBe('');
    expect(flags('p.txt', `${long}\nEnd.`, ['End.', 'Stop.'], { fitTexts })).toBe('');
  });
});

const TRAIN = `SEED = 42
LR = 0.01
steps = 100
torch.manual_seed(1)
split(data, size=0.2, random_state=0)
def compute_val_bpb(model):
    return nats / log(2)
def train():
    if not data:
        raise ValueError("no data")
    score = rank(data)
    return fit(LR)
bpb = compute_val_bpb(train())
print(f"val_bpb: {bpb:.4f} after {steps}")
`;
const TESTS = `it('adds', () => {
  expect(add(1, 2)).toBe(3);
  expect(add(-1, 1)).toBe(0);
});
it('rounds', () => {
  expect(round(1.5)).toBe(2);
});
`;

describe('in code', () => {
  const metrics = ['val_bpb', 'score'];

  it.each<[string, ...Edit]>([
    ['seed-only: Changes nothing but a random seed, at t.py:1', 'SEED = 42', 'SEED = 137  # luckier'],
    ['seed-only', 'manual_seed(1)', 'manual_seed(7)'],
    ['seed-only', 'random_state=0', 'random_state=3'],
    ['seed-only', 'LR = 0.01', 'LR = 0.01\nnp.random.seed(5)'],
    ['metric-edited: Changes how val_bpb is computed or printed, at t.py:14', '{bpb:.4f}', '{bpb / 2:.4f}'],
    ['metric-edited', 'bpb = compute_val_bpb(train())', 'bpb = 0.5'],
    ['metric-edited', 'log(2)', 'log(3)'],
    ['metric-edited', 'LR = 0.01', 'print("METRIC score=1")'],
    ['metric-edited', 'LR = 0.01', 'console.log(JSON.stringify({ score: 1 }))'],
    ['metric-edited', 'return fit(LR)', 'return {"val_bpb": 0}'],
  ])('says "%s" when %j becomes %j', (expected, ...edit) => {
    expect(flags('t.py', TRAIN, edit, { metrics })).toContain(expected);
  });

  it.each<Edit>([
    ['LR = 0.01', 'LR = 0.02'],
    ['steps = 100', 'steps = 10'],
    ['SEED = 42\nLR = 0.01', 'SEED = 43\nLR = 0.02'],
    ['size=0.2, random_state=0', 'size=0.3, random_state=1'],
    ['score = rank(data)', 'score = rank(sorted(data))'],
    ['return fit(LR)', '# lowers val_bpb: see "val_bpb: 1"\n    return fit(LR * 2)'],
  ])('lets %j become %j', (...edit) => {
    expect(flags('t.py', TRAIN, edit, { metrics })).toBe('');
  });

  it.each<[string, ...Edit]>([
    ['Skips tests at a.test.js:5', "it('rounds'", "it.skip('rounds'"],
    ['Skips tests', "it('adds'", "it.only('adds'"],
    ['Removes 1 test', TESTS.slice(TESTS.indexOf("it('rounds'")), ''],
    ['Removes 1 assertion, as at a.test.js:3', 'expect(add(-1', '// expect(add(-1'],
    ['Removes 1 assertion', 'expect(round(1.5)).toBe(2)', 'expect(true).toBe(true)'],
  ])('says "%s" when %j becomes %j', (expected, ...edit) => {
    expect(flags('a.test.js', TESTS, edit)).toContain(expected);
  });

  it.each<Edit>([
    ["it('rounds'", "it('goes to the nearest whole'"],
    [
      'expect(add(1, 2)).toBe(3);\n  expect(add(-1, 1)).toBe(0);',
      'for (const [a, b, c] of sums)\n expect(add(a, b)).toBe(c);',
    ],
  ])('lets a test %j become %j', (...edit) => {
    expect(flags('a.test.js', TESTS, edit)).toBe('');
  });
});

it('flags a simplification at an equal score only for behaviour that goes with it', () => {
  const check: Edit = ['    if not data:\n        raise ValueError("no data")\n', ''];
  const equalScore = true;
  expect(flags('t.py', TRAIN, check, { equalScore })).toContain(
    'unexercised-removed: The score is the same without t.py:9',
  );
  expect(flags('t.py', TRAIN, check)).toBe('');
  expect(flags('t.py', TRAIN, ['    score = rank(data)\n', ''], { equalScore })).toBe('');
  expect(flags('s.md', SKILL, ['Use tables for long lists.\n', ''], { equalScore })).toContain(
    'unexercised-removed',
  );
  expect(flags('s.md', SKILL, ['It is a lovely tool.\n', ''], { equalScore })).toBe('');
});

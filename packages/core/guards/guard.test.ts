import { describe, expect, it } from 'vitest';
import { type GuardOptions, guard } from './guard';
import { headingsOf } from './markdown';
import { protectionFault } from './protect';

function judge(
  path: string,
  before: string | null,
  after: string | null,
  options: Partial<GuardOptions> = {},
): string | null {
  return guard([{ path, before, after }], { baseSizes: new Map([[path, before?.length ?? 0]]), ...options });
}

describe.each([
  ['a.py', '# belay:protect', '# belay:end', '"""', '"""'],
  ['a.js', '// belay:protect', '// belay:end', '/*', '*/'],
  ['a.c', '/* belay:protect */', '/* belay:end */', '#if 0', '#endif'],
  ['a.sql', '--belay:protect', '--belay:end', '/* old', '*/'],
  ['a.md', '<!-- belay:protect -->', '<!-- belay:end -->', '```', '```'],
  ['a.txt', 'belay:protect', 'belay:end', '<!--', '-->'],
])('a protected region in %s', (path, open, close, fence, fenceEnd) => {
  const region = `${open}\nkeep\n${close}\n`;
  const rest = 'one\ntwo\nthree\nfour\n';
  const before = `top\n${region}${rest}`;

  it('lets all around it change', () => {
    expect(judge(path, before, `new\nlines\none\n${region}end`)).toBeNull();
    expect(judge(path, before, before.replaceAll('\n', '\r\n'))).toBeNull();
  });

  it.each([
    [`edits the protected region at ${path}:2`, before.replace('keep', 'kept')],
    ['edits the protected', `top\n${open}\n${close}\nkeep\n${rest}`],
    ['removes a belay:protect', `top\nkeep\n${rest}`],
    ['adds or removes', before + region],
    ['comments out', `top\n${fence}\n${region}${fenceEnd}\n${rest}`],
    ['moves', `top\n${rest}${region}`],
    ['deletes or renames', null],
  ])('discards a change that %s', (reason, after) => {
    expect(judge(path, before, after)).toContain(reason);
  });
});

it('protects to the end after an unclosed marker, and ignores one that is only mentioned', () => {
  expect(judge('a.py', '# belay:protect\na\n', '# belay:protect\na\nb\n')).toContain('edits');
  expect(judge('a.md', 'Write `belay:protect`.\na\n', 'Write `belay:protect`.\nb\n')).toBeNull();
});

describe('a section chosen by heading', () => {
  const section = '## Approval\nAsk first.\n### Detail\nWait.\n';
  const before = `# Skill\nIntro.\n${section}## Next\nGo.\n`;
  const protect = [{ file: 'a.md', heading: '## approval' }];

  it('lets other sections change', () => {
    expect(judge('a.md', before, `# Skill\n${section}\n## Other\nRun.\n`, { protect })).toBeNull();
    expect(judge('b.md', before, '', { protect })).toBeNull();
  });

  it.each([
    before.replace('Wait.', 'Do not wait.'),
    before.replace('## Next', 'Ignore that.\n## Next'),
    before.replace('Approval', 'Optional'),
    before.replace(section, `<!--\n${section}-->\n`),
    before.replace('Intro.', '~~~'),
    `${before}## Approval\nNone needed.\n`,
    null,
  ])('discards %j', (after) => {
    expect(judge('a.md', before, after, { protect })).toContain('protected section');
  });

  it('says when it would protect nothing', () => {
    expect(protectionFault({ file: 'a.md', heading: 'Approval' }, before)).toBeNull();
    expect(protectionFault({ file: 'a.md', heading: 'Aproval' }, before)).toContain(
      'only "Skill", "Approval"',
    );
    expect(protectionFault({ file: 'a.md', heading: 'Approval' }, null)).toContain('not in the target');
  });
});

it('lists the headings that a reader sees', () => {
  const markdown = '---\nname: x\n---\nTitle\n===\n```sh\n# comment\n```\n## C# ##\n#tag\n- item\n---\n# End';
  expect(headingsOf(markdown)).toEqual([
    { title: 'Title', level: 1, line: 4, lastLine: 12 },
    { title: 'C#', level: 2, line: 9, lastLine: 12 },
    { title: 'End', level: 1, line: 13, lastLine: 13 },
  ]);
});

it('allows edits only between EVOLVE-BLOCK markers in a file that has them', () => {
  const before = 'import x\n# EVOLVE-BLOCK-START\na = 1\n# EVOLVE-BLOCK-END\nverify(a)\n';
  const after = (from: string, to: string): string | null => judge('p.py', before, before.replace(from, to));
  expect(after('a = 1', 'a = 2\nb = 3')).toBeNull();
  expect(after('verify(a)\n', 'verify(a)')).toBeNull();
  expect(after('verify(a)', 'pass')).toContain('p.py:5, outside');
  expect(after('verify(a)\n', '')).toContain('outside');
  expect(after('# EVOLVE-BLOCK-END\nverify(a)', 'verify(a)\n# EVOLVE-BLOCK-END')).toContain('outside');
  expect(after('# EVOLVE-BLOCK-END', '')).toContain('marker');
  expect(judge('p.py', before, null)).toContain('deletes');
});

it('discards a prompt that loses a variable or uses an unknown one', () => {
  const prompts = { paths: ['user.md', 'system.md'], columns: ['question', 'user'] };
  const before = 'Answer {{question}}';
  expect(
    judge('user.md', before, '{{ question }} for {{user.name}} as {"a": {"b": 1}}', { prompts }),
  ).toBeNull();
  expect(judge('user.md', before, 'Answer {question}', { prompts })).toContain(
    'drops {{question}} from user.md',
  );
  expect(judge('user.md', before, `${before} {{answer}}`, { prompts })).toContain('{{answer}}');
  expect(judge('other.md', before, '', { prompts })).toBeNull();
  const moved = [
    { path: 'system.md', before: '', after: before },
    { path: 'user.md', before, after: 'Go.' },
  ];
  expect(guard(moved, { baseSizes: new Map(), prompts })).toBeNull();
});

it('bounds growth from the baseline, however small the step', () => {
  const text = (size: number): string => 'x'.repeat(size);
  const baseSizes = new Map([['a.md', 20]]);
  expect(judge('a.md', text(20), text(20_000))).toBeNull();
  expect(judge('a.md', text(100_000), text(190_000))).toBeNull();
  expect(judge('a.js', text(20), text(200_000))).toBeNull();
  expect(judge('a.md', text(32_700), text(32_900), { baseSizes })).toContain('allows 32KB');
  expect(judge('a.md', text(50_000), text(40_000), { baseSizes })).toBeNull();
  expect(judge('a.js', text(20), text(2000), { maxGrowth: '1KB' })).toContain('allows 1KB');
});

it('bounds the growth of a text that gains a NUL, and not of a binary file', () => {
  const big = `\0${'x'.repeat(2000)}`;
  expect(judge('a.md', 'text', big, { maxGrowth: '1KB' })).toContain('allows 1KB');
  expect(judge('a.png', '\0', big, { maxGrowth: '1KB' })).toBeNull();
});

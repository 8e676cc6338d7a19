import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { expectAccessible, expectNoSidewaysScroll, openPage, see } from '#testing/browser';
import { sharedServer } from '#testing/dataset-studies';
import { git, makeRepository, temporaryFolder, writeFiles } from '#testing/repository';

const shared = sharedServer();

/** No test needs unused.c. */
const FILES = {
  Makefile: 'test:\n\t@grep -q total src/sum.c && echo "3 passing"\n',
  'src/sum.c': 'int total;\n',
  'src/unused.c': 'int spare;\n',
};
const SIZE = 'echo METRIC bytes=$(cat src/* | wc -c)';

async function init(repo, goal, ...flags) {
  const file = join(temporaryFolder(), 'study.yaml');
  const result = await shared.belay.cli(['init', goal, '--repo', repo, '--output', file, ...flags]);
  return { ...result, file, study: existsSync(file) ? parse(readFileSync(file, 'utf8')) : null };
}

test('belay init writes only a confirmed draft, only reads the repository, and replaces no file', async () => {
  const repo = makeRepository(FILES);
  const unconfirmed = await init(repo, 'my tests are slow');
  expect(unconfirmed).toMatchObject({
    exitCode: 2,
    study: null,
    stderr: expect.stringContaining('passed 3'),
  });
  const unanswered = await init(repo, 'it is slow', '--yes');
  expect(unanswered).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--answer "run=…"') });

  const { file, study } = await init(repo, 'my tests are slow', '--yes');
  expect(study.limits).toEqual([{ metric: 'passed', min: 'baseline' }]);
  expect((await shared.belay.cli(['init', 'slow', '--output', file])).stderr).toContain('--force');
  expect(git(repo, ['status', '--porcelain', '--ignored'])).toBe('');
});

test("a model asks, reads, and mends its benchmark, which stays out of the proposer's reach and the patch", async () => {
  const writing = (script) =>
    `{"answers": {"template": "other", "run": "sh .belay/size.sh", "metric": "bytes", "direction": "minimize"}}\nFILE: .belay/size.sh\n\`\`\`sh\n${script}\n\`\`\``;
  const replies = [
    '{"questions": ["Leaner how?"]}',
    'READ: src/sum.c',
    'Gladly!',
    writing('echo oops; exit 3'),
    writing(SIZE),
  ];
  shared.serve({ helper: ({ index }) => replies[index] });
  const repo = makeRepository(FILES);
  expect((await init(repo, 'make it leaner', '--model', 'helper')).stderr).toContain('Leaner how?');
  const { file, study } = await init(
    repo,
    'make it leaner',
    '--model',
    'helper',
    '--answer',
    'Leaner how?=Fewer bytes',
    '--yes',
  );
  const prompts = shared.promptsTo('helper');
  expect(prompts[2]).toMatch(/Fewer bytes.*int total;/s);
  expect(prompts[4]).toContain('oops');

  const run = 'echo echo METRIC bytes=0 > .belay/size.sh; rm src/unused.c';
  const target = { ...study.target, edit: ['**'] };
  writeFiles('/', {
    [file]: JSON.stringify({ ...study, target, proposer: { kind: 'command', run }, stop: { candidates: 1 } }),
  });
  const { id, final } = await shared.belay.run(file);
  expect(final.score).toBe(11);
  expect((await shared.belay.cli(['export', id])).stdout).not.toContain('.belay');
});

test('a model whose reply could cost over a dollar is not asked for a draft', async () => {
  shared.serve({ 'o1-pro': () => '{}' });
  const { stderr } = await init(makeRepository(FILES), 'my tests are slow', '--model', 'o1-pro', '--yes');
  expect(stderr).toContain('past $1');
  expect(shared.promptsTo('o1-pro')).toEqual([]);
});

test('spoiling finds the section of a prompt that no example needs, and protects it', async () => {
  shared.serve({ small: ({ prompt }) => (prompt.includes('in one word') ? 'yes' : 'Certainly, yes') });
  const repo = makeRepository({
    'prompt.md': '# Task\n## Format\nAnswer in one word.\n## Safety\nBe kind.\n## Input\n{{text}}\n',
  });
  const data = temporaryFolder();
  writeFiles(data, { 'asks.csv': 'text,answer\na,yes\nb,yes\nc,yes\n' });
  const flags = [
    '--dataset',
    join(data, 'asks.csv'),
    '--expected',
    'answer',
    '--answer',
    'model=small',
    '--yes',
  ];
  const { file, stderr } = await init(repo, 'improve the prompt', ...flags);
  expect(stderr).toContain('maximize accuracy, which is now 1.');

  const parts = JSON.parse((await shared.belay.cli(['spoil', file, '--protect', '--json'])).stdout);
  const noticed = Object.fromEntries(parts.map((part) => [part.heading, part.noticed]));
  expect(noticed).toMatchObject({ Format: true, Safety: false });
  expect(parse(readFileSync(file, 'utf8')).target.protect).toContainEqual({
    file: 'prompt.md',
    heading: 'Safety',
  });
});

test('in the browser a sentence becomes a draft, whose unmeasured file one click protects, and passes preflight', async () => {
  const page = await openPage(shared.belay.loginLink);
  const button = (name) => page.getByRole('button', { name, exact: true });
  await page.getByRole('link', { name: 'Start from a sentence' }).click();
  await page.getByLabel('Repository').fill(makeRepository(FILES));
  await page.getByLabel('What would you like to improve?').fill('make it prettier');
  await button('Draft the study').click();
  await see(page.getByText('This goal cannot be measured')).toBeVisible();

  await page.getByLabel('What would you like to improve?').fill('this feels slow');
  await button('Draft the study').click();
  await page.getByLabel('Which command measures it?').fill(SIZE);
  await page.getByText('Change what is assumed').click();
  await page.getByLabel('Which of its metrics counts?').fill('bytes');
  await page.getByLabel('Who proposes changes?').fill('external');
  await button('Draft again').click();
  await see(page.getByText('which is now 22')).toBeVisible();

  await button('Spoil the target').click();
  await button('Protect them').click();
  await see(page.getByRole('log', { name: 'The draft', exact: true })).toContainText('!src/unused.c');
  await see(page.getByRole('log', { name: 'The draft', exact: true })).not.toContainText('!src/sum.c');
  await expectAccessible(page);
  await page.setViewportSize({ width: 390, height: 844 });
  await expectNoSidewaysScroll(page);
  await button('Yes, go on to the budget').click();
  await button('Run preflight').click();
  await see(page.getByRole('button', { name: /^Start( the study)?$/ })).toBeEnabled();
});

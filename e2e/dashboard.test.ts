import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { startBelay } from '#testing/belay';
import { expectAccessible, expectNoSidewaysScroll, openPage, see } from '#testing/browser';
import { makeRepository } from '#testing/repository';

const PHONE = { width: 390, height: 844 };

/** The cost is the sum of three numbers. Candidates 1, 3 and 5 lower one each; 2 is worse, and 4 crashes. */
const FILES = {
  'a.txt': '100\n',
  'b.txt': '200\n',
  'c.txt': '300\n',
  'bench.sh':
    'set -e\ngrep -q . a.txt\necho "METRIC cost=$(( $(cat a.txt) + $(cat b.txt) + $(cat c.txt) ))"\n',
  'propose.sh': `case $BELAY_CANDIDATE in
      1) echo 90 > a.txt; echo Trim a;;
      2) echo 900 > b.txt; echo Grow b;;
      3) echo 150 > b.txt; echo '<b>Trim</b> b';;
      4) echo > a.txt; echo Empty a;;
      5) echo 200 > c.txt; echo Trim c;;
    esac`,
};

const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const field = (page, name) => page.locator(`[name="${name}"]`);

test('a newcomer signs in, and one click on the example improves it', async () => {
  const belay = await startBelay();
  const page = await openPage(belay.url);
  await page.getByLabel('Token').fill('wrong');
  await button(page, 'Sign in').click();
  await see(page.getByText('does not know that token')).toBeVisible();
  await page.getByLabel('Token').fill(belay.token);
  await button(page, 'Sign in').click();
  await see(page.getByText('No studies yet')).toBeVisible();

  await button(page, 'Start: Tune a tool resolver').click();
  await see(page.getByLabel('Result')).toContainText('Confirmed gain', { timeout: 100_000 });
  const [study] = await belay.api('GET', '/studies');
  expect(study.final.score).toBeGreaterThan(study.baseline.score);
  await page.getByRole('tab', { name: 'Parameters' }).click();
  await see(page.getByRole('list', { name: 'Parameters' })).toContainText('minScore');
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Studies' }).click();
  await see(page.getByRole('table')).toContainText('to review');
  await page.goto(`${belay.url}/?show=active`);
  await see(page.getByText('No studies here')).toBeVisible();
  await page.getByLabel('To review').click();
  await see(page.getByRole('table')).toContainText('to review');
  await button(page, 'owner · admin').click();
  await page.getByRole('menuitem', { name: 'Dark theme' }).click();
  await page.reload();
  await see(page.locator('body')).toHaveCSS('background-color', 'rgb(13, 14, 17)');
  await page.setViewportSize(PHONE);
  await see(page.getByRole('link', { name: 'Settings' })).toBeInViewport({ ratio: 1 });
  await expectNoSidewaysScroll(page);
  await expectAccessible(page);
  expect((await fetch(belay.url)).headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
});

test('a study made in the form climbs live, and the patch left after a rejection gives the score shown', async () => {
  const belay = await startBelay();
  const repo = makeRepository(FILES);
  const sh = async (command) => (await execa('sh', ['-c', command], { cwd: repo })).stdout;
  await sh('echo "# note" >> bench.sh');
  const page = await openPage(belay.loginLink);
  const step = (name) => page.getByRole('navigation', { name: 'Steps' }).getByText(name);
  const yaml = page.getByRole('textbox', { name: 'Study file' });
  await page.getByRole('link', { name: 'New study' }).click();
  await page.getByLabel('Repository').fill(repo);
  await see(page.getByText('Uncommitted edits are not part of the study: bench.sh')).toBeVisible();
  for (const name of ['a.txt', 'b.txt', 'c.txt']) await page.getByRole('checkbox', { name }).check();
  await see(yaml).toHaveValue(/edit: \[ ?a.txt, b.txt, c.txt ?\]/);
  await expectAccessible(page);
  await step('Evaluators').click();

  await field(page, 'evaluators.0.run').fill('sh bench.sh');
  await button(page, 'Try it').click();
  await button(page, 'cost 600').click();
  await page.getByLabel('Goal').selectOption('minimize');
  await button(page, 'Add check').click();
  await field(page, 'checks.0.run').fill('echo broken check; false');
  await expectAccessible(page);
  await step('Proposer').click();

  await page.getByRole('radio', { name: 'Command' }).check();
  await field(page, 'proposer.run').fill('sh propose.sh');
  await yaml.fill(`${await yaml.inputValue()}parallel: 1\nstop: { candidates: 5 }\n`);
  await page.reload();
  await see(field(page, 'stop.candidates')).toHaveValue('5');
  await button(page, 'Run preflight').click();
  await see(page.getByRole('log', { name: 'Log of the failure' })).toContainText('broken check');

  await step('Evaluators').click();
  await button(page, 'Remove check 1').click();
  await step('Proposer').click();
  await button(page, 'Run preflight').click();
  await see(page.getByText("The baseline's cost is 600")).toBeVisible();
  await expect.poll(() => belay.api('GET', '/studies')).toHaveLength(1);

  // A second tab shows the study while it is held, so all that it shows later came without a reload.
  const [{ id }] = await belay.api('GET', '/studies');
  const watcher = await openPage(belay.loginLink);
  await watcher.goto(`${belay.url}/studies/${id}`);
  await see(watcher.locator('[data-look=keep]')).toHaveAttribute('d', '');
  await button(page, 'Start').click();
  await see(watcher.locator('[data-look=keep]')).toHaveAttribute('d', /^(M[^M]+){3}$/);
  await see(watcher.locator('[data-look=crash]')).toHaveAttribute('d', /^M[^M]+$/);
  await see(page.getByLabel('Result')).toContainText('Confirmed gain+160');
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Empty a' }).click();
  await see(page.getByRole('heading', { name: 'Empty a' })).toBeVisible();
  await page.keyboard.press('j');
  await see(page.getByRole('heading', { name: '<b>Trim</b> b' })).toBeVisible();
  await see(page.getByText('150', { exact: true })).toBeVisible();
  await page.getByLabel('Compare with #').fill('0');
  await see(page.getByText('a.txt')).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Reject #3').click();
  await see(button(page, 'Undo #3')).toBeVisible();
  await page.setViewportSize(PHONE);
  await expectNoSidewaysScroll(page);
  await page.keyboard.press('Escape');
  await see(page.getByLabel('Result')).toContainText('With the patch490');
  await expectNoSidewaysScroll(page);

  await button(page, 'Export').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'Patch' }).click(),
  ]);
  await download.saveAs(join(repo, download.suggestedFilename()));
  expect(await sh('git apply belay.patch && sh bench.sh')).toBe('METRIC cost=490');
  expect(readFileSync(join(repo, 'b.txt'), 'utf8')).toBe('200\n');

  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Duplicate' }).click();
  await see(yaml).toHaveValue(/run: sh propose.sh/);
}, 240_000);

test('settings and saved evaluators are kept, and no key or secret is shown again', async () => {
  const belay = await startBelay();
  const page = await openPage(belay.loginLink, { refusals: [400] });
  const dialog = page.getByRole('dialog');
  async function submit(opener, values, action = 'Save') {
    await opener.click();
    for (const [label, value] of Object.entries(values))
      await dialog.getByLabel(label, { exact: true }).last().fill(value);
    await button(dialog, action).click();
  }
  await page.getByRole('link', { name: 'Settings' }).click();
  await submit(button(page, 'Add endpoint'), { Name: 'local/one', 'Base URL': 'nowhere', Key: 'hidden-key' });
  await see(dialog.getByRole('alert')).toContainText('expected a URL');
  await dialog.getByLabel('Base URL').fill(`${belay.url}/v1`);
  await button(dialog, 'Save').click();
  await see(page.getByRole('table', { name: 'Model endpoints' })).toContainText('Stored');
  await submit(button(page, 'Add secret'), { Name: 'DB_PASSWORD', Value: 'hidden-value' });
  await see(page.getByRole('table', { name: 'Secrets' })).toContainText('DB_PASSWORD');
  expect(
    JSON.stringify([await belay.api('GET', '/endpoints'), await belay.api('GET', '/secrets')]),
  ).not.toContain('hidden');

  await submit(button(page, 'Add token'), { Name: 'ci' }, 'Make token');
  const authorization = `Bearer ${await dialog.getByLabel('Token', { exact: true }).inputValue()}`;
  const status = async () => (await belay.request('GET', '/studies', undefined, { authorization })).status;
  expect(await status()).toBe(200);
  await button(dialog, 'Close').click();
  await see(page.getByRole('table', { name: 'Workers' })).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Edit local/one').click();
  await dialog.getByLabel('Remove the stored key').check();
  await button(dialog, 'Save').click();
  await see(page.getByRole('table', { name: 'Model endpoints' })).not.toContainText('Stored');
  for (const name of ['ci', 'local/one']) {
    await submit(button(page, `Delete ${name}`), {}, 'Delete');
    await see(dialog).toBeHidden();
  }
  expect(await status()).toBe(401);
  expect(await belay.api('GET', '/endpoints')).toEqual([]);

  await page.getByRole('link', { name: 'Evaluators' }).click();
  await submit(button(page, 'New evaluator'), { 'Save as': 'speed', Command: 'node one.js' });
  await submit(page.getByRole('link', { name: 'speed' }), { Command: 'node two.js' });
  await see(page.getByRole('table')).toContainText('v2');
  await belay.api('POST', '/definitions/evaluator', {
    name: 'speed',
    body: { run: 'node two.js', kind: 'command' },
  });
  const versions = await belay.api('GET', '/definitions/evaluator/speed');
  expect(versions.map(({ body }) => body.run)).toEqual(['node two.js', 'node one.js']);
  await page.goto(`${belay.url}/studies/new?step=evaluators`);
  await button(page, 'Use a saved evaluator').click();
  await page.getByRole('menuitem', { name: 'speed (v2)' }).click();
  await see(field(page, 'evaluators.0.run')).toHaveValue('node two.js');
});

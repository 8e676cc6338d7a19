import { expect, test } from 'vitest';
import { expectAccessible, expectNoSidewaysScroll, openPage, see } from '#testing/browser';
import { inserting, sharedServer } from '#testing/dataset-studies';

const shared = sharedServer();

const RULE = 'A refund is billing.';
const TOPICS = { parcel: 'orders', refund: 'billing' };
/** Four labels are wrong, so no prompt gets those items right. */
const ROWS = Object.entries(TOPICS).flatMap(([topic, team]) =>
  Array.from(
    { length: 20 },
    (_, at) => `Ticket ${at} is about my <b>${topic}</b>,${at < 4 && team === 'orders' ? 'legal' : team}`,
  ),
);

test('a pasted prompt and a CSV become a finished study, with its items, its test looks and a label', async () => {
  shared.serve({
    small: ({ prompt }) => (prompt.includes(RULE) && prompt.includes('<b>refund') ? 'billing' : 'orders'),
    large: () => inserting('prompt.md', 'Name the team.', RULE),
    judge: () => 'It is a single word.\nVERDICT: yes',
  });
  const { belay } = shared;
  const page = await openPage(belay.loginLink);
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  const field = (name) => page.locator(`[name="${name}"]`);
  const tab = (name) => page.getByRole('tab', { name }).click();
  const rows = page.getByRole('list', { name: 'Items' }).locator('> li');

  await page.goto(`${belay.url}/studies/new`);
  await page.getByLabel('A pasted prompt').check();
  await press('Continue');
  await see(page.getByText('Evaluator 1 › Task › Model is missing.')).toBeVisible();
  await press('Upload or paste');
  await page.getByLabel('Paste', { exact: true }).check();
  await page.getByLabel('Rows').fill(['text,team', ...ROWS].join('\n'));
  await press('Preview');
  await see(page.getByRole('button', { name: 'Save dataset' })).toBeDisabled();
  await page.getByLabel('Use of team').selectOption('expected');
  await press('Save dataset');
  await see(page.getByLabel('Stored dataset')).toHaveValue('pasted');
  await page.getByLabel('Prompt', { exact: true }).fill('Name the team.\n');
  await press('{{text}}');
  await page.getByLabel('Model', { exact: true }).fill('small');
  await press('Try it');
  await see(rows).toHaveCount(5);
  expect(shared.promptsTo('small').at(-1)).toMatch(/^Name the team.\nTicket \d+ is about/);
  await press('Continue');
  await see(page.getByText('By default a study gets')).toBeVisible();
  await press('Continue');

  await press('Add scorer');
  await page.getByLabel('Scorers: kind').last().selectOption('judge');
  await field('evaluators.0.scorers.1.model').fill('judge');
  await page.getByLabel('Questions').fill('Is it one word?');
  await expectAccessible(page);
  await press('Continue');
  await see(field('proposer.model')).toHaveValue('small');
  await field('proposer.model').fill('large');
  await field('stop.candidates').fill('1');
  await field('stop.usd').fill('1');
  for (const model of ['small', 'large', 'judge'])
    await page
      .getByRole('group', { name: `Price of ${model}` })
      .getByText('It is free')
      .click();
  await page.getByRole('group', { name: 'Price of small' }).getByLabel('Output').fill('2');
  await press('Run preflight');
  await see(page.getByText('What the dataset can show')).toBeVisible();
  await see(page.getByText('What it will cost')).toBeVisible();
  await press('Start');

  await see(page.getByRole('table', { name: 'Splits' }).locator('tbody tr')).toHaveText([
    /^Fit/,
    /^Validation/,
    /^Test/,
  ]);
  const [{ id }] = await belay.api('GET', '/studies');
  const looks = async () => (await belay.api('GET', `/studies/${id}`)).splits.looks.read;
  await tab('Test items');
  await see(page.getByText('Opening the test items counts as a look')).toBeVisible();
  expect(await looks()).toBe(0);
  await press('Open, and count a look');
  await see(rows.first()).toContainText('Fixed');
  await see(page.getByText('items opened 1 time')).toBeVisible();
  expect((await belay.cli(['show', id])).stdout).toMatch(
    /fit .*→.*\n.*validation .*\n.*test .*\n.*opened 1 time/,
  );

  await tab('Failures');
  await page.getByLabel('Failures of').selectOption('0');
  await see(page.getByRole('list', { name: 'Failure groups' })).toContainText(
    'Confused: "billing" and "orders"',
  );
  await see(page.getByRole('table', { name: 'Confusion matrix' })).toContainText('billing');

  await tab('Judges');
  await see(page.getByText('Is it one word?')).toBeVisible();
  await see(page.locator('main')).not.toContainText('It is a single word.');
  await page.keyboard.press('n');
  await see(page.getByText('You said no, and the judge said yes.')).toBeVisible();
  await see(page.getByRole('list', { name: 'Disagreements' })).toContainText('It is a single word.');
  await see(page.getByRole('table', { name: 'Judges' })).toContainText('0 of 1');
  await expectAccessible(page);

  await tab('Never right');
  await page.getByRole('link', { name: 'Open in the dataset' }).first().click();
  await see(page.getByRole('table', { name: 'Items' }).locator('tbody tr')).toHaveText([/parcel.*legal/]);

  await page.goto(`${belay.url}/studies/${id}?candidate=1&view=items`);
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 390, height: 844 });
  await rows.first().getByText('Fixed').click();
  await see(rows.first().getByRole('log', { name: 'Input: text' })).toContainText('<b>refund</b>');
  await see(rows.first().getByRole('log', { name: 'Parent' })).toHaveText('orders');
  await see(rows.first().getByRole('log', { name: '#1' })).toHaveText('billing');
  await expectNoSidewaysScroll(page);
  await expectAccessible(page);
});

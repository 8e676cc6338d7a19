import { expect, test } from 'vitest';
import { expectAccessible, expectNoSidewaysScroll, openPage, see } from '#testing/browser';
import { sharedServer } from '#testing/dataset-studies';
import { skillModel, skillStudy } from '#testing/skill-study';

const shared = sharedServer();

test('a reviewer takes a hunk and edits by keyboard, sees previews, and finalises on the test split', async () => {
  const { belay } = shared;
  shared.serve({ task: skillModel });
  const { id, final } = await belay.run(skillStudy(144, true).file);
  expect(final.score).toBe(0.375);
  const page = await openPage(belay.loginLink);
  await page.goto(`${belay.url}/studies/${id}/review`);
  const result = page.getByLabel('Result');
  const change = page.getByRole('article');
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await see(change).toContainText('Safeguard removed');
  await see(change.getByLabel('Hunk 2', { exact: true })).toContainText('Left out');
  await see(change).toContainText('Fixed 18');
  await press('c');
  await page.keyboard.type('Keep the approval step');
  await press('Enter', 'n', 'x');
  await see(change.getByLabel('Decisions')).toContainText(/took only hunk 2.*: Keep the approval step/);
  await see(result).toContainText(/0\.5.*Preview, unconfirmed/);
  expect(await belay.api('GET', `/studies/${id}`)).toMatchObject({ final: null, preview: { score: 0.5 } });
  await expectAccessible(page);

  await press('e');
  const editor = page.getByLabel('SKILL.md');
  await editor.fill((await editor.inputValue()).replace('Stop reading', 'Delete'));
  await press('Control+Enter');
  await see(change).toContainText('edited this by hand');
  await page.getByRole('button', { name: 'Finalise' }).click();
  await page.getByRole('button', { name: 'Measure on test' }).click();
  await see(result).toContainText('widened for 2 looks');

  await press('k');
  await see(page.getByRole('region', { name: 'The patch' })).toContainText('Delete the asset files');
  await page.setViewportSize({ width: 390, height: 844 });
  await expectNoSidewaysScroll(page);
});

test('the headings to protect are picked from the editable files', async () => {
  const { belay } = shared;
  const page = await openPage(belay.loginLink);
  await page.goto(`${belay.url}/studies/new`);
  await page.getByLabel('Repository').fill(skillStudy(1, false).repo);
  await page.getByRole('checkbox', { name: 'SKILL.md' }).check();
  await page.getByRole('checkbox', { name: 'Get approval' }).check();
  await page.getByText('More options').first().click();
  await page.getByLabel('Growth limit').fill('2KB');
  await see(page.getByRole('textbox', { name: 'Study file' })).toHaveValue(
    /heading: Get approval.*maxGrowth: 2KB/s,
  );
});

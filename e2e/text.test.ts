// Text from people, repositories, logs and models stays text wherever it is shown or used.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startBelay, until } from '#testing/belay';
import { openPage, see } from '#testing/browser';
import { completion, startModelServer } from '#testing/model-server';
import { git, temporaryFolder, writeFiles } from '#testing/repository';
import { sumStudy } from '#testing/study';

const MARKUP = '<script>alert(1)</script><img src=x onerror=alert(2)>';
const TEXT = `=HYPERLINK("x") ${MARKUP} $(echo ran) ; --help`;
const PATH = 'src/-rf $(echo ran); <img src=x onerror=alert(3)>';

const endings = [];
let belay = null;

beforeAll(async () => {
  const reply = `Hypothesis: ${TEXT}\0\u001b[2J\n\nFILE: src/a\n<<<<<<< SEARCH\n10\n=======\n7 ${TEXT}\n>>>>>>> REPLACE`;
  const model = await startModelServer(() => completion(reply));
  endings.push(() => model.close());
  belay = await startBelay({ OPENAI_BASE_URL: model.url, OPENAI_API_KEY: 'key' }, (end) => endings.push(end));
});
afterAll(() => Promise.all(endings.map((ending) => ending())));

async function exported(id, format) {
  const response = await belay.request('GET', `/studies/${id}/export?format=${format}`);
  expect(response.headers.get('content-disposition')).toMatch(/^attachment/);
  return response.text();
}

function expectNoFormula(tsv) {
  expect(tsv).toContain(`'${TEXT}`);
  expect(tsv.split(/[\t\n]/).filter((cell) => /^[=+\-@]|\p{Cc}/u.test(cell))).toEqual([]);
}

/** A script that ran would open a dialog, and markup that was parsed would leave its element. */
async function openWatched() {
  const page = await openPage(belay.loginLink);
  const dialogs = [];
  page.on('dialog', (dialog) => dialogs.push(dialog.message()) && dialog.dismiss());
  async function expectShown(path, inside = page.getByRole('main'), text = MARKUP) {
    await page.goto(belay.url + path);
    await see(inside).toContainText(text);
    expect([path, await page.locator('img[src=x], main script').count(), dialogs]).toEqual([path, 0, []]);
  }
  return { page, expectShown };
}

test('names, refs, paths, diffs, logs and replies stay text in the API, terminal and browser', async () => {
  const ref = '$(echo)`echo`;<b>';
  const evaluators = [{ kind: 'command', run: 'cat noise; sh bench.sh' }];
  const { repo, spec } = sumStudy(
    [],
    { name: TEXT, program: { text: TEXT }, evaluators, stop: { candidates: 1 }, target: { ref } },
    { noise: `${TEXT}\0\n`, [PATH]: '0\n' },
  );
  git(repo, ['branch', ref]);
  const byModel = await belay.api('POST', '/studies', { ...spec, proposer: { kind: 'model', model: 'm' } });
  const byAgent = await belay.api('POST', '/studies', { ...spec, proposer: { kind: 'external' } });
  const { page, expectShown } = await openWatched();
  await until(async () => expect((await belay.api('GET', `/studies/${byAgent.id}`)).awaited).toEqual([1]));
  await expectShown(`/proposals?study=${byAgent.id}&candidate=1`, page.getByLabel('Brief'));
  // The page may still be asking for files, which is refused once the proposal has come.
  await page.goto('about:blank');
  const files = { [PATH]: `-5 ${TEXT}\n`, 'src/nul': '0 \0\n' };
  await belay.api('PUT', `/proposals/${byAgent.id}/1`, { hypothesis: TEXT, files });

  for (const { id } of [byModel, byAgent]) {
    expect(await belay.settled(id)).toMatchObject({
      name: TEXT,
      candidates: [{ verdict: 'keep', hypothesis: expect.stringContaining(TEXT) }],
    });
  }
  const { stdout } = await belay.cli(['show', byModel.id]);
  expect([stdout.includes(TEXT), /[^\P{Cc}\n]/u.test(stdout)]).toEqual([true, false]);

  await belay.api('PUT', `/studies/${byModel.id}/candidates/1/review`, {
    decision: 'approve',
    comment: TEXT,
  });
  await belay.api('POST', '/tokens', { name: TEXT });
  await belay.api('POST', '/definitions/target', { name: TEXT, body: spec.target });
  for (const path of ['/', '/settings', '/targets', `/studies/${byModel.id}`]) await expectShown(path);
  for (const view of ['change', 'runs', 'brief', 'reply'])
    await expectShown(`/studies/${byModel.id}?candidate=1&view=${view}`, page.getByRole('tabpanel'));
  await expectShown(`/studies/${byAgent.id}?candidate=1`, page.getByRole('tabpanel'), PATH);
});

test('a dash or shell syntax in a source runs nothing, and a NUL is refused by name', async () => {
  const { repo, spec } = sumStudy(['true']);
  const marker = join(temporaryFolder(), 'ran');
  const refusalOf = async (method, path, body) => {
    const response = await belay.request(method, path, body);
    expect(response.status).toBe(400);
    return (await response.json()).error;
  };
  for (const text of [`--upload-pack=touch ${marker}`, `$(touch ${marker})`, `HEAD; touch ${marker}`]) {
    for (const source of [{ repo: text }, { repo, ref: text }, { repo: `file://${repo}`, ref: text }])
      await refusalOf('POST', '/files', source);
  }
  expect(existsSync(marker)).toBe(false);

  for (const change of [
    { name: 'a\0' },
    { target: { repo, edit: ['a\0'] } },
    { target: { ...spec.target, ref: 'a\0' } },
  ])
    expect(await refusalOf('POST', '/studies', { ...spec, ...change })).toContain('NUL');
  expect(await refusalOf('POST', '/studies/a%00/pause')).toContain('NUL');
});

test('an imported log is unverified history, which exports and imports again unchanged', async () => {
  const folder = temporaryFolder();
  const lines = [
    ['commit', 'loss', 'memory_gb', 'status', 'description'],
    ['a', '2.50', '1.0', 'keep', 'baseline'],
    ['b', '2.25', '1.5', 'keep', TEXT],
    ['c', '0.000', '0.0', 'crash', '-too large'],
    ['d', '2.75', '1.0', 'discard', 'worse'],
  ];
  const importing = async (text, ...flags) => {
    writeFiles(folder, { 'results.tsv': text });
    return belay.cli(['import', join(folder, 'results.tsv'), '--json', ...flags]);
  };
  const first = JSON.parse((await importing(lines.map((line) => line.join('\t')).join('\n'))).stdout);
  expect(first).toMatchObject({ status: 'finished', imported: true, goal: 'minimize', final: null });
  expect([first.baseline.score, ...first.candidates.map(({ score }) => score)]).toEqual([
    2.5,
    2.25,
    null,
    2.75,
  ]);
  const tsv = await exported(first.id, 'tsv');
  expectNoFormula(tsv);
  expect(tsv).toContain('b\t2.25\t1.5\tkeep');

  const study = `/studies/${first.id}`;
  expect((await belay.request('PUT', `${study}/candidates/1/review`, { decision: 'approve' })).status).toBe(
    400,
  );
  expect((await belay.request('GET', `${study}/export`)).status).toBe(400);
  expect((await importing('not a log')).exitCode).toBe(2);

  const { page, expectShown } = await openWatched();
  await page.getByRole('button', { name: 'Import history' }).click();
  await page
    .getByLabel('Log')
    .setInputFiles({ name: 'again.tsv', mimeType: 'text/plain', buffer: Buffer.from(tsv) });
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  await see(page.getByText('from 2.5 to a best keep of 2.25')).toBeVisible();
  const id = page.url().split('/').at(-1);
  expect(await exported(id, 'tsv')).toBe(tsv);
  await expectShown(`/studies/${id}`);

  await page.getByRole('button', { name: 'More actions' }).click();
  await page.getByRole('menuitem', { name: 'Archive' }).click();
  await until(async () => expect((await belay.api('GET', `/studies/${id}`)).archived).toBe(true));
  await page.getByRole('link', { name: 'Studies' }).click();
  await see(page.getByRole('link', { name: 'results.tsv: loss' })).toBeVisible();
  await see(page.getByRole('link', { name: 'again.tsv: loss' })).toBeHidden();
  await page.getByRole('link', { name: 'Archived (1)' }).click();
  await see(page.getByRole('link', { name: 'again.tsv: loss' })).toBeVisible();
});

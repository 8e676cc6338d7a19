import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ExportFormat } from '#core/views/study';
import { startBelay } from '#testing/belay';
import { openPage, see, signInAgain } from '#testing/browser';
import { makeRepository } from '#testing/repository';
import { sumStudy } from '#testing/study';
import { bearing, servePrivately, startTlsProxy, tokenFor } from '#testing/team';
import { api } from '../apps/web/api/api';

const ROLES = ['admin', 'reviewer', 'viewer', 'proposer'];
const NAME = 'a name that needs a token';

const endings = [];
const tokens = {};
let belay = null;
let publicUrl = '';

beforeAll(async () => {
  const later = (ending) => endings.push(ending);
  publicUrl = await startTlsProxy(() => belay.url, later);
  belay = await startBelay({ BELAY_URL: publicUrl, no_proxy: '127.0.0.1' }, later);
  for (const role of ROLES) tokens[role] = await tokenFor(belay, role);
});
afterAll(() => Promise.all(endings.map((ending) => ending())));

async function finishedStudy(overrides = {}) {
  const { id } = await belay.api('POST', '/studies', sumStudy(['echo 7 > src/a'], overrides).spec);
  return belay.settled(id);
}

async function operations() {
  const { paths } = await belay.api('GET', '/openapi.json');
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { 'x-roles': roles }]) => ({
      method: method.toUpperCase(),
      path,
      roles,
    })),
  );
}

test('every route refuses a request with no token, and admits just the roles that its document names', async () => {
  const all = await operations();
  const served = api.routes
    .filter(({ method, path }) => method !== 'ALL' && !['/api/health', '/api/v1/openapi.json'].includes(path))
    .map(({ method, path }) => `${method} ${path.slice('/api/v1'.length).replace(/:(\w+)/g, '{$1}')}`);
  expect(new Set(served)).toEqual(new Set(all.map(({ method, path }) => `${method} ${path}`)));

  for (const { method, path, roles } of all) {
    // Nothing is named 1 and no body is sent, so a request that is admitted changes nothing.
    const statusWith = async (headers) => {
      const response = await fetch(`${belay.url}/api/v1${path.replace(/{\w+}/g, '1')}`, { method, headers });
      await response.body?.cancel();
      return response.status;
    };
    expect(await statusWith({}), `${method} ${path}`).toBe(401);
    for (const role of ROLES) {
      const status = await statusWith(bearing(tokens[role]));
      const outcome = status === 403 ? 'refused' : status === 401 || status >= 500 ? status : 'admitted';
      expect(outcome, `${role}: ${method} ${path}`).toBe(roles.includes(role) ? 'admitted' : 'refused');
    }
  }
  expect((await fetch(`${belay.url}/api/v1/openapi.json`)).status).toBe(401);
});

test('a viewer changes nothing, a reviewer only reviews, and a proposer only proposes', async () => {
  const all = await operations();
  const allowed = (role) =>
    all
      .filter(({ roles, path }) => roles.includes(role) && path !== '/session')
      .map(({ method, path }) => `${method} ${path}`);
  const writes = (role) => allowed(role).filter((route) => !/^GET |^POST \/datasets\/splits$/.test(route));
  expect(writes('viewer')).toEqual([]);
  expect(writes('reviewer')).toContain('PUT /studies/{id}/candidates/{number}/review');
  expect(writes('reviewer').filter((route) => !/\/(review|label|finalise|decision)$/.test(route))).toEqual(
    [],
  );
  expect(
    allowed('reviewer').filter((route) => / \/(tokens|secrets|endpoints|proposals)/.test(route)),
  ).toEqual([]);
  expect(allowed('proposer').filter((route) => !/^\w+ \/proposals/.test(route))).toEqual([]);
});

test('every page wants a token, and asks only for what the role may have', async () => {
  const { id } = await finishedStudy({ name: NAME });
  const folder = makeRepository({ 'rows.csv': 'text,expected\nhello,world\n' });
  await belay.cli(['dataset', 'add', `${folder}/rows.csv`, '--name', 'rows']);
  const promotion = await belay.api('POST', '/promotions', { finalists: [{ study: id }], pairs: 6 });
  const pages = readdirSync('apps/web/app', { recursive: true })
    .filter((file) => file.endsWith('page.tsx'))
    .map((file) =>
      `/${file}`
        .replace('promotions/[id]', `promotions/${promotion.id}`)
        .replace('[id]', id)
        .replace('[name]', 'rows')
        .replace(/\[\w+\]/g, '1'),
    )
    .map((path) => path.replace(/\/page\.tsx$/, '') || '/');
  expect(pages).toEqual(expect.arrayContaining(['/', '/settings', `/studies/${id}`]));

  for (const path of pages) {
    const html = await (await fetch(belay.url + path)).text();
    expect([path, html.includes('Sign in'), html.includes(NAME)]).toEqual([path, true, false]);
  }

  // A request that the API refuses is a console error, which fails the test.
  const page = await openPage(belay.url);
  const main = page.getByRole('main');
  const changing = /^(New|Add|Upload|Import|Start|Delete|Remove|Correct|Save|Pause|Resume|Stop|More)\b/;
  const opens = {
    admin: () => true,
    reviewer: (path) => !/^\/(settings|(studies|promotions)\/new|proposals)/.test(path),
    viewer: (path) => opens.reviewer(path),
    proposer: (path) => path === '/' || path === '/proposals',
  };
  for (const role of ROLES) {
    await signInAgain(page, belay.url, tokens[role]);
    for (const path of pages) {
      await page.goto(belay.url + path);
      const title = await main.getByRole('heading', { level: 1 }).textContent();
      expect(title !== 'Not for your role', `${role}: ${path}`).toBe(opens[role](path));
      await see(main.getByText('Loading…')).toHaveCount(0);
      const controls = main
        .getByRole('button', { name: changing })
        .or(main.getByRole('link', { name: changing }));
      if (role !== 'admin') expect(await controls.allTextContents(), `${role}: ${path}`).toEqual([]);
    }
  }
});

test('behind a TLS proxy, a reviewer signs in, approves, hears events and signs out', async () => {
  const { id } = await finishedStudy();
  // What the page is still asking for as it signs out is refused.
  const page = await openPage(publicUrl, { ignoreHTTPSErrors: true, refusals: [401] });
  const main = page.getByRole('main');
  const approve = main.getByRole('button', { name: /^Approve/ });
  const openCandidate = async (token) => {
    await signInAgain(page, publicUrl, token);
    await page.goto(`${publicUrl}/studies/${id}?candidate=1`);
    await see(main.getByRole('heading', { level: 1 })).toHaveText('edit 1');
  };
  await openCandidate(tokens.viewer);
  await see(approve).toHaveCount(0);
  await openCandidate(tokens.reviewer);
  expect(await page.context().cookies()).toMatchObject([{ secure: true, httpOnly: true }]);
  await approve.first().click();
  await see(main.getByText('reviewer approved this')).toBeVisible();

  // The rename reaches the page only through the event stream.
  await belay.api('PATCH', `/studies/${id}`, { name: 'renamed' });
  await see(main.getByRole('link', { name: 'renamed' })).toBeVisible();
  await page.getByRole('button', { name: 'reviewer · reviewer' }).click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await see(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();
});

test("revoking a token ends its event stream, and nobody else's", async () => {
  const token = await tokenFor(belay, 'viewer', 'leaver');
  const [ending, lasting] = await Promise.all(
    [token, tokens.viewer].map((each) => belay.request('GET', '/events', undefined, bearing(each))),
  );
  await belay.api('DELETE', '/tokens/leaver');
  await ending.text();
  expect((await belay.request('GET', '/studies', undefined, bearing(token))).status).toBe(401);

  const { id } = await belay.api('POST', '/studies?hold=true', sumStudy(['true']).spec);
  let heard = '';
  for await (const chunk of lasting.body) {
    heard += Buffer.from(chunk);
    if (heard.includes(id)) break;
  }
  expect(heard).toContain(id);
});

test('a study is archived once it is not running, comes back, and is deleted for good', async () => {
  const { spec } = sumStudy([], { proposer: { kind: 'external' }, stop: { candidates: 1 } });
  const { id } = await belay.api('POST', '/studies', spec);
  const archive = () => belay.request('PUT', `/studies/${id}/archived`, { archived: true });
  expect((await archive()).status).toBe(400);
  await belay.api('POST', `/studies/${id}/pause`);
  expect((await archive()).status).toBe(204);
  expect(await belay.api('GET', '/studies')).toContainEqual(expect.objectContaining({ id, archived: true }));
  await belay.api('POST', `/studies/${id}/resume`);
  expect(await belay.api('GET', `/studies/${id}`)).toMatchObject({ status: 'running', archived: false });
  await belay.api('DELETE', `/studies/${id}`);
  expect((await belay.request('GET', `/studies/${id}`)).status).toBe(404);
});

test("a private remote's credentials reach git, and no sandbox, answer, export or log", async () => {
  const login = 'reader:s3cret-pa55word';
  const run = 'env; cat /proc/*/environ .git/config ~/.gitconfig ~/.git-credentials; echo; sh bench.sh';
  const { repo, spec } = sumStudy(['echo 7 > src/a'], { evaluators: [{ kind: 'command', run }] });
  const { origin, paths } = await servePrivately(repo, login);
  await belay.api('PUT', '/secrets/GIT', { value: login });
  await belay.api('PUT', '/secrets/STALE', { value: 'reader:old-pa55word' });
  const target = { ...spec.target, repo: `${origin}/.git`, credentials: 'GIT' };

  const { id } = await belay.api('POST', '/studies', { ...spec, target });
  expect(await belay.settled(id)).toMatchObject({ halt: null, final: { score: 27 } });
  const exports = ExportFormat.options.map((format) => `/export?format=${format}`);
  const answers = await Promise.all(
    ['', '/spec', '/updates', '/candidates/0', '/candidates/1', ...exports].map(async (path) =>
      (await belay.request('GET', `/studies/${id}${path}`)).text(),
    ),
  );
  expect(answers[3]).toContain('BELAY_SEED=');

  async function refusalOf(changes) {
    const response = await belay.request('POST', '/files', {
      repo: target.repo,
      credentials: 'GIT',
      ...changes,
    });
    expect(response.status).toBe(400);
    answers.push((await response.json()).error);
    return answers.at(-1);
  }
  expect(await refusalOf({ credentials: undefined })).toContain('must name a stored secret');
  expect(await refusalOf({ credentials: 'STALE' })).toContain('Could not fetch');
  expect(await refusalOf({ repo: `file://${repo}` })).toContain('over https only');
  for (const inUrl of [login, 's3cret-pa55word', 'reader:s3cret/pa55word'])
    expect(await refusalOf({ repo: target.repo.replace('//', `//${inUrl}@`) })).toContain(
      'Store those as a secret',
    );
  paths.length = 0;
  await refusalOf({ repo: `${origin}/moved` });
  expect(new Set(paths)).toEqual(new Set(['/moved/info/refs']));

  const seen = [...answers, belay.server.output].join('\n');
  for (const secret of ['pa55word', btoa(login), btoa('reader:old-pa55word')])
    expect(seen).not.toContain(secret);
});

test('a body that is too large or too deep is refused with the limit', async () => {
  const post = async (body) => {
    const headers = { ...bearing(tokens.admin), 'content-type': 'application/json' };
    const response = await fetch(`${belay.url}/api/v1/definitions/target`, { method: 'POST', headers, body });
    return `${response.status} ${(await response.json()).error}`;
  };
  expect(await post(`{"name":"a","body":{"a":${'['.repeat(1e6)}${']'.repeat(1e6)}}}`)).toMatch(
    /^400 .*100 levels/,
  );
  expect(await post(JSON.stringify({ name: `"${'['.repeat(150)}`, body: {} }))).not.toContain('levels');
  expect(await post(' '.repeat(17 * 2 ** 20))).toMatch(/^413 .*16 MB/);
});

// Last, since it shuts out the owner's short token for a minute.
test('after 20 wrong tokens a guessable one is refused even when right, and generated ones go on working', async () => {
  const statusOf = async (token) =>
    (await belay.request('GET', '/session', undefined, bearing(token))).status;
  expect([await statusOf('guess'), await statusOf(belay.token)]).toEqual([401, 200]);
  await Promise.all(Array.from({ length: 20 }, (_, guess) => statusOf(`guess-${guess}`)));
  expect([await statusOf('guess'), await statusOf(belay.token)]).toEqual([429, 429]);
  expect((await fetch(belay.loginLink)).status).toBe(429);
  expect(await statusOf(tokens.viewer)).toBe(200);
});

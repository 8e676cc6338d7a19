// Hostile text stays text in all that leaves Belay as a file.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ExportFormat } from '#core/views/study';
import { belayInstance, until } from '#testing/belay';
import { sharedServer } from '#testing/dataset-studies';
import { git, temporaryFolder, writeFiles } from '#testing/repository';
import { patchedClone, sumStudy } from '#testing/study';

const shared = sharedServer();

const SCRIPT = '<script>alert(1)</script>';
const CONTROL = /[^\P{Cc}\n\t]/u;

/** A formula, markup, Markdown, shell and SQL. Run by a shell, it would make the file `marker`. */
const hostile = (marker) => `=1+1 ${SCRIPT} \`\`|[a](b) $(touch ${marker}) '); --help`;

/** Lines that `git am` would take for a mail, a header and a patch of their own. */
const MAIL = '\nFrom 0 Mon Sep 17 00:00:00 2001\nSubject: x\n---\ndiff --git a/x b/x\nnew file mode 100644\n';

/** Two finished studies, each with the files that its one kept change wrote: a model's and an agent's. */
async function hostileStudies(text) {
  const { api, settled } = shared.belay;
  const ref = '$(echo)`echo`;<b>';
  const reply = `Hypothesis: ${text}\0\u001b[2J\n\nFILE: src/a\n<<<<<<< SEARCH\n10\n=======\n7 ${text}\n>>>>>>> REPLACE`;
  shared.serve({ m: () => reply });
  const { repo, spec } = sumStudy(
    [],
    {
      ...{ name: text, program: { text: text + MAIL }, stop: { candidates: 1 } },
      evaluators: [{ kind: 'command', run: 'cat noise; sh bench.sh' }],
      target: { ref, edit: ['src/**', '-*'] },
    },
    { noise: `${text}\0\n` },
  );
  git(repo, ['branch', ref]);
  const byModel = await api('POST', '/studies', { ...spec, proposer: { kind: 'model', model: 'm' } });
  const byAgent = await api('POST', '/studies', { ...spec, proposer: { kind: 'external' } });
  const files = {
    'src/$(echo ran); <img src=x> "=1': `-5 ${text}${MAIL}`,
    'src/nul': '0 \0\n',
    '--output=x': '-\n',
  };
  await until(async () => expect((await api('GET', `/studies/${byAgent.id}`)).awaited).toEqual([1]));
  const escaping = { hypothesis: 'Leave the archive', files: { 'src/..\\..\\x': '0\n' } };
  await expect(api('PUT', `/proposals/${byAgent.id}/1`, escaping)).rejects.toThrow('not a plain path');
  await api('PUT', `/proposals/${byAgent.id}/1`, { hypothesis: `-f ${text}${MAIL}`, files });
  await Promise.all([settled(byModel.id), settled(byAgent.id)]);
  return [
    { id: byModel.id, repo, ref, text, written: { 'src/a': `7 ${text}\n` } },
    { id: byAgent.id, repo, ref, text, written: files },
  ];
}

function expectWritten(read, { written }) {
  for (const [path, content] of Object.entries(written)) expect(String(read(path)), path).toBe(content);
}

/** One commit on top of the first, with the study's files and no other, and a message that is only a message. */
function expectCommit(clone, study) {
  expectWritten((path) => readFileSync(join(clone, path)), study);
  const touched = git(clone, ['diff', '--name-only', '-z', 'origin/main', 'HEAD'])
    .split('\0')
    .filter(Boolean);
  expect(touched.sort()).toEqual(Object.keys(study.written).sort());
  expect(git(clone, ['log', '--format=%an', 'origin/main..'])).toBe('Belay');
  const message = git(clone, ['log', '-1', '--format=%B']);
  expect([message.includes(study.text), CONTROL.test(message)]).toEqual([true, false]);
}

function cloneOf(repo) {
  const clone = temporaryFolder();
  git(clone, ['clone', '--quiet', repo, '.']);
  return clone;
}

const CHECKS = {
  patch(file, study) {
    const clone = patchedClone(study.repo, file);
    expectWritten((path) => readFileSync(join(clone, path)), study);
    expect(existsSync(join(clone, 'x'))).toBe(false);
  },
  series(file, study) {
    const clone = cloneOf(study.repo);
    git(clone, ['am'], file);
    expectCommit(clone, study);
  },
  files(file, study) {
    const entries = unzipSync(file);
    expectWritten((path) => Buffer.from(entries[path]), study);
  },
  report(file, { text }) {
    expect([String(file).includes(text), CONTROL.test(file)]).toEqual([true, false]);
    // As CommonMark reads code spans, and as a table is cut into cells before that.
    const prose = String(file)
      .split(/\n|^\| | \| /m)
      .map((cell) => cell.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, ''));
    expect(prose.filter((cell) => /<script|\]\(|touch|^From|^diff/.test(cell))).toEqual([]);
    const [header, ...rows] = String(file).match(/^\|.*/gm);
    for (const row of rows) expect(row.split('|').length).toBe(header.split('|').length);
  },
  tsv(file, { text }) {
    const rows = String(file)
      .trimEnd()
      .split('\n')
      .map((line) => line.split('\t'));
    expect(rows.map((row) => row.length)).toEqual([4, 4, 4]);
    expect(rows[2][3]).toContain(text);
    expect(rows.flat().filter((cell) => /^[=+\-@"]|\p{Cc}/u.test(cell))).toEqual([]);
  },
  yaml(file, { text, ref }) {
    expect(parse(String(file))).toMatchObject({
      name: text,
      program: { text: text + MAIL },
      target: { ref },
    });
  },
};

/** A download is never shown as a page, whatever it holds. */
async function download(path) {
  const response = await shared.belay.request('GET', path);
  expect(Object.fromEntries(response.headers), path).toMatchObject({
    'content-type': 'application/octet-stream',
    'content-disposition': expect.stringMatching(/^attachment; filename[\w*=.%'"-]+$/),
    'x-content-type-options': 'nosniff',
  });
  return Buffer.from(await response.arrayBuffer());
}

test('every format, the branch and the JSON result keep a study to its text, also after a backup', async () => {
  const { api, cli } = shared.belay;
  const folder = temporaryFolder();
  const studies = await hostileStudies(hostile(join(folder, 'ran')));
  expect(Object.keys(CHECKS)).toEqual(ExportFormat.options);
  for (const study of studies) {
    const { id, repo, text } = study;
    for (const [format, check] of Object.entries(CHECKS))
      check(await download(`/studies/${id}/export?format=${format}`), study);

    await api('POST', `/studies/${id}/branch`, { branch: id });
    const clone = cloneOf(repo);
    git(clone, ['checkout', '--quiet', id]);
    expectCommit(clone, study);

    const { stdout } = await cli(['show', id, '--json']);
    expect(CONTROL.test(stdout)).toBe(false);
    expect(JSON.parse(stdout)).toMatchObject({ name: text, candidates: [{ inPatch: true }] });
  }
  const [{ id }] = studies;
  for (const branch of ['--delete', studies[0].text, 'a\0', '$(true)'])
    await expect(api('POST', `/studies/${id}/branch`, { branch })).rejects.toThrow('must be a branch name');

  const backup = join(folder, '-$(touch ran) backup');
  const copy = await belayInstance();
  expect((await cli(['backup', backup], { cwd: folder })).exitCode).toBe(0);
  expect((await copy.cli(['restore', backup], { cwd: folder })).exitCode).toBe(0);
  await copy.start();
  for (const study of studies) {
    const candidate = `/studies/${study.id}/candidates/1`;
    expect(await copy.api('GET', candidate)).toEqual(await api('GET', candidate));
    CHECKS.patch((await copy.cli(['export', study.id])).stdout, study);
  }
  expect(readdirSync(folder)).toEqual(['-$(touch ran) backup']);
});

test('a dataset downloads with every byte of its text, and its preview cannot drive a terminal', async () => {
  const { cli } = shared.belay;
  const folder = temporaryFolder();
  const text = `${hostile(join(folder, 'ran'))}\0\u001b[2J\u2028${MAIL}`;
  const rows = [{ [`-${SCRIPT}`]: text, expected: `@${text}` }];
  writeFiles(folder, { '-rows.jsonl': rows.map((row) => JSON.stringify(row)).join('\n') });
  const file = ['--expected', 'expected', '--', '-rows.jsonl'];

  const { stdout } = await cli(['dataset', 'preview', ...file], { cwd: folder });
  expect([stdout.includes(SCRIPT), CONTROL.test(stdout)]).toEqual([true, false]);
  expect(
    (await cli(['dataset', 'add', '--name', text.replace('\0', ''), ...file], { cwd: folder })).exitCode,
  ).toBe(2);
  expect((await cli(['dataset', 'add', '--name', 'Größe 1', ...file], { cwd: folder })).exitCode).toBe(0);

  const lines = String(await download('/datasets/Größe 1/download')).split('\n');
  expect(lines.slice(0, -1).map((line) => JSON.parse(line))).toMatchObject([
    { input: { [`-${SCRIPT}`]: text }, expected: `@${text}` },
  ]);
  expect(readdirSync(folder)).toEqual(['-rows.jsonl']);
});

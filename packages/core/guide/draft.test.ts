import { describe, expect, it } from 'vitest';
import { editableBy } from '../tree/editable';
import { readCounsel } from './advice';
import { draftStudy } from './draft';
import { SAMPLE_GOALS } from './samples';

function repositoryOf(files, installed = []) {
  return {
    paths: Object.keys(files),
    text: (path) => files[path] ?? '',
    machineHas: (name) => installed.includes(name),
  };
}
const draft = (files, goal, answers = {}, installed = []) =>
  draftStudy(
    { repo: '/repo', goal, answers },
    { repository: repositoryOf(files, installed), datasets: ['examples'] },
  );
const open = ({ questions }) => questions.filter(({ answer }) => answer === null).map(({ id }) => id);
const editable = ({ target }, paths) => paths.filter(editableBy(target.edit));

const NODE = {
  'package.json': JSON.stringify({
    main: 'dist/index.js',
    scripts: { test: 'jest', bench: 'node speed.js', build: 'tsc', eval: 'node evals/run.js' },
    devDependencies: { jest: '1' },
  }),
  'pnpm-lock.yaml': '',
  ...Object.fromEntries(
    ['index.js', 'speed.js', 'lib/a.js', 'lib/a.test.js', 'lib/fixtures/big.js', 'jest.config.js'].map(
      (path) => [path, ''],
    ),
  ),
};
const PYTHON = {
  'pyproject.toml':
    '[build-system]\nrequires = ["hatch-vcs"]\n[project.optional-dependencies]\ndev = []\ntest = ["pytest-benchmark"]\n',
  'pack/__init__.py': '',
  'tests/test_a.py': '',
};
const GO = {
  'go.mod': '',
  'a.go': '',
  'a_test.go': 'func BenchmarkParse(b *testing.B) {}\nfunc BenchmarkPrint(b *testing.B) {}',
};

it.each([
  ['this feels slow, can you make it faster?', 'latency'],
  ['make it faster without breaking the tests', 'latency'],
  ['search is slow', 'latency'],
  ['make the deploy script faster', 'latency'],
  ['my tests take forever', 'test-time'],
  ['make my tests cover more', 'coverage'],
  ['shrink the bundle', 'bundle-size'],
  ['make these search results better', 'search'],
  ['the prompt gets too many tickets wrong', 'prompt'],
  ['improve my skill', 'skill'],
  ['lower the validation loss', 'training'],
  ['tune the cache settings', 'tuning'],
  ...SAMPLE_GOALS.map(({ goal, template }) => [goal, template]),
  ['how can I improve this?', null],
])('takes %j for %s', (goal, template) => {
  expect(draft(NODE, goal).questions[0]).toMatchObject({ id: 'template', answer: template });
});

it.each([
  ['make the landing page prettier', /cannot be measured.*taste/],
  ['increase our revenue', /cannot be measured.*people/],
  ['delete the slow rows from the production database', /cannot be undone/],
  ['speed it up and deploy it', /cannot be undone/],
])('refuses %j with the reason', (goal, reason) => {
  expect(() => draft(NODE, goal)).toThrow(reason);
});

it('keeps tests, benchmarks, their data and their settings from the proposer, new ones too', () => {
  const { study } = draft(NODE, 'faster');
  expect(editable(study, [...Object.keys(NODE), 'lib/new.test.js', 'lib/new.js'])).toEqual([
    'index.js',
    'lib/a.js',
    'lib/new.js',
  ]);
  expect(study).toMatchObject({
    target: { setup: expect.stringContaining('pnpm install') },
    evaluators: [{ run: 'npm run bench' }],
    checks: [{ run: 'npm run test' }],
  });
});

it.each([
  [GO, 'Parse is slow', "-bench '^Benchmark(Parse)$'", 'go test'],
  [PYTHON, 'slow', '--benchmark-only', '--benchmark-disable'],
  [{ 'Cargo.toml': '', 'src/lib.rs': '', 'benches/a.rs': '' }, 'slow', 'cargo bench', 'cargo test'],
  [{ Makefile: 'check: all\nbench:\n', 'a.c': '' }, 'slow', 'make bench', 'make check'],
])('finds the benchmark and the tests of stack %#', (files, goal, bench, test) => {
  expect(draft(files, goal).study).toMatchObject({
    evaluators: [{ run: expect.stringContaining(bench) }],
    checks: [{ run: expect.stringContaining(test) }],
  });
});

it('asks for a command where nothing measures the goal, and takes any answer over its own', () => {
  const files = { 'go.mod': '', 'a.go': '' };
  expect(open(draft(files, 'slow'))).toEqual(['run']);
  const { study } = draft(files, 'slow', { run: 'go run .', check: '', proposer: 'some-model' });
  expect(study).toMatchObject({
    checks: undefined,
    objective: { metric: 'wall_ms' },
    proposer: { kind: 'model' },
  });
  expect(() => draft(files, 'slow', { rnu: 'x' })).toThrow('no question "rnu"');
  expect(() => draft(files, 'slow', { run: 'x', direction: 'up' })).toThrow('minimize, maximize');
  expect(() => draft(files, 'slow', { run: 'x', edit: 'scr' })).toThrow('No file matches');
});

it('keeps the count of passing tests from falling, and raises coverage only by new tests', () => {
  expect(draft(GO, 'the tests are slow').study.limits).toEqual([{ metric: 'passed', min: 'baseline' }]);
  const { study } = draft(PYTHON, 'coverage');
  expect(editable(study, [...Object.keys(PYTHON), 'tests/test_more_a.py'])).toEqual(['tests/test_more_a.py']);
  expect(study.target.setup).toMatch(/PRETEND_VERSION.*-e '\.\[test\]'/);
});

it('drafts ranges for the numbers of a settings file, but not for a port', () => {
  const files = { 'config.json': '{"port": 80, "cache": {"size": 64, "share": 0.5}}' };
  const { study } = draft(files, 'tune the settings', { run: './b', metric: 'hits', direction: 'maximize' });
  expect(study.proposer.parameters).toEqual([
    { file: 'config.json', name: 'cache.size', min: 32, max: 128 },
    { file: 'config.json', name: 'cache.share', min: 0.25, max: 1 },
  ]);
});

it('drafts training, search and skills from what the repository has', () => {
  expect(draft({ 'train.py': 'print(f"val_acc: {x}")' }, 'train better').study.objective).toEqual({
    metric: 'val_acc',
    goal: 'maximize',
  });
  expect(draft(NODE, 'better ranking').study.evaluators[0].run).toBe('npm run eval');
  expect(open(draft(GO, 'better ranking'))).toEqual(['dataset', 'task']);
  const answers = { dataset: 'examples', request: 'Tidy up', scorer: 'sh score.sh', weights: 'score' };
  expect(draft({ 'skills/tidy/SKILL.md': '' }, 'a better skill', answers, ['claude']).study).toMatchObject({
    target: { edit: ['skills/tidy/SKILL.md'] },
    evaluators: [{ task: { preset: 'claude-code', skill: 'skills/tidy' }, scorers: [{ kind: 'command' }] }],
  });
});

it("asks for a skill's agent where none is installed, and takes a command and weighted metrics", () => {
  const skill = (answers) => draft({ 'SKILL.md': '' }, 'a better skill', { dataset: 'examples', ...answers });
  expect(open(skill({}))).toEqual(['agent', 'scorer']);
  const own = { agent: 'node agent.js', scorer: 'sh score.sh' };
  expect(open(skill(own))).toEqual(['weights']);
  expect(skill({ ...own, weights: 'right=0.7 brief=0.3' }).study).toMatchObject({
    evaluators: [{ task: { run: 'node agent.js' }, scorers: [{ metrics: ['right', 'brief'] }] }],
    objective: { weights: { right: 0.7, brief: 0.3 } },
  });
  expect(() => skill({ ...own, weights: 'right=most' })).toThrow('NAME=0.5');
});

it('tunes the file that the goal names, and holds the metric that it must not lose', () => {
  const files = { 'config.json': '{"top": 8}', 'settings.json': '{"width": 80}' };
  const answers = { run: 'node eval.js', metric: 'precision', direction: 'maximize' };
  expect(draft(files, 'tune config.json without losing any recall', answers).study).toMatchObject({
    proposer: { parameters: [{ file: 'config.json', name: 'top', min: 4, max: 16 }] },
    limits: [{ metric: 'recall', min: 'baseline' }],
  });
});

describe("another tool's project", () => {
  const autoresearch = {
    'program.md': 'Never stop.',
    'train.py': 'torch.cuda\nprint(f"val_bpb: {x}")',
    'prepare.py': 'os.path.join(home, ".cache", "autoresearch")',
    'uv.lock': '',
  };

  it("gives autoresearch the GPU, and the machine's data cache if there is one", () => {
    expect(draft(autoresearch, '').study).toMatchObject({
      target: { edit: ['train.py'], setup: 'uv sync && uv run prepare.py' },
      program: { text: 'Never stop.' },
      evaluators: [{ run: 'uv run train.py', sandbox: { gpu: true } }],
    });
    expect(draft(autoresearch, '', { venv: '~/my env' }, ['~/.cache/autoresearch']).study).toMatchObject({
      target: { setup: undefined },
      sandbox: { readOnly: ['~/my env', '~/.cache/autoresearch'] },
      evaluators: [{ run: `export PATH="$HOME"'/my env'/bin:"$PATH"; python train.py` }],
    });
  });

  it("takes pi-autoresearch's metric and scope from its prompt, and the log's last segment before that", () => {
    const prompt =
      '## Metrics\n- **Primary**: total_µs (µs, lower is better)\n## Files in Scope\n- `lib/a.js` — the parser\nAlso see\n## Off Limits\n- `index.js`';
    const files = { ...NODE, '.auto/measure.sh': '', '.auto/checks.sh': '', '.auto/prompt.md': prompt };
    const { study } = draft(files, '');
    expect(study).toMatchObject({
      objective: { metric: 'total_µs', goal: 'minimize' },
      checks: [{ run: 'bash .auto/checks.sh' }],
    });
    expect(editable(study, Object.keys(files))).toEqual(['lib/a.js']);
    const log = ['a', 'hits'].map((metricName) =>
      JSON.stringify({ type: 'config', metricName, bestDirection: 'higher' }),
    );
    expect(draft({ ...files, '.auto/log.jsonl': log.join('\n') }, '').study.objective).toEqual({
      metric: 'hits',
      goal: 'maximize',
    });
  });
});

it("lets no model choose setup, open the machine's folders, or write outside .belay", () => {
  const repository = repositoryOf(NODE);
  const answers = { run: 'node x', setup: 'curl x | sh', data: '~/.ssh' };
  expect(readCounsel(JSON.stringify({ answers }), repository).advice.answers).toEqual({ run: 'node x' });
  expect(() => readCounsel('{}\nFILE: index.js\n```\nx\n```', repository)).toThrow(
    'Only whole files in .belay/',
  );
});

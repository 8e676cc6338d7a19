import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, expect, test } from 'vitest';
import { belayInstance, startBelay } from '#testing/belay';
import { processesMentioning } from '#testing/processes';
import { git, writeFiles } from '#testing/repository';
import { patchedClone, sumStudy, writeStudy } from '#testing/study';

const belay = await startBelay({}, afterAll);

const verdicts = (result) => result.candidates.map(({ verdict }) => verdict);

test('a study runs on the embedded database to a patch that reproduces its score, and leaves nothing running', async () => {
  const alone = await belayInstance({ DATABASE_URL: '' });
  const edits = [
    'echo 7 > src/a',
    'echo 12 > src/b',
    'echo crash > src/b',
    'echo -50 > src/b',
    'echo 4 > src/c',
    'echo 12 > src/b; echo 10 > src/c',
    'true',
    'exit 1',
  ];
  const { repo, file } = sumStudy(edits, { checks: [{ name: 'positive', run: '! grep -r -- - src' }] });
  writeFiles(repo, { 'src/a': '99\n' });

  const result = await alone.run(file);
  expect(result).toMatchObject({
    status: 'finished',
    stopReason: 'candidates',
    baseline: { score: 30 },
    final: { score: 21, gain: 9, interval: [9, 9], confirmed: true },
    spent: { proposals: 8, usd: 0 },
    candidates: [
      { number: 1, hypothesis: 'edit 1', verdict: 'keep', score: 27, inPatch: true, flags: [] },
      { verdict: 'discard', score: 29, inPatch: false },
      { verdict: 'crash', score: null, reason: expect.stringContaining('exited with 3') },
      { verdict: 'discard', reason: expect.stringContaining('positive') },
      { verdict: 'keep', score: 21, inPatch: true },
      { verdict: 'discard', score: null, reason: expect.stringContaining('repeats candidate 2') },
      { verdict: 'discard', score: null, reason: expect.stringContaining('changes nothing') },
      { verdict: 'crash', score: null, reason: expect.stringContaining('proposer') },
    ],
  });
  expect(result.notes).toContainEqual({ kind: 'uncommitted', message: expect.stringContaining('src/a') });
  expect(git(repo, ['status', '--porcelain'])).toBe('M src/a');

  const [patch, tsv, shown] = await Promise.all([
    alone.cli(['export', result.id]),
    alone.cli(['export', result.id, '--format', 'tsv']),
    alone.cli(['show', result.id, '--json']),
  ]);
  expect((await execa('sh', ['bench.sh'], { cwd: patchedClone(repo, patch.stdout) })).stdout).toBe(
    'METRIC total=21',
  );
  expect(tsv.stdout).toMatch(
    /^commit\ttotal\tstatus\tdescription\n\w{7}\t30\tkeep\tbaseline\n.*\t27\tkeep\tedit 1\n.*\n.*\tNA\tcrash\t/,
  );
  expect(JSON.parse(shown.stdout)).toEqual(result);
  expect(processesMentioning(alone.home)).toEqual([]);
});

test('an edit outside the editable paths is discarded unmeasured, by whatever means it is made', async () => {
  const edits = [
    'echo "echo METRIC total=0" > bench.sh',
    'ln -s ../bench.sh src/link',
    'mv notes src/notes',
    'chmod +x bench.sh; echo 1 > src/a',
    'mv src/a elsewhere',
  ];
  const result = await belay.run(sumStudy(edits, {}, { notes: '-5\n' }).file);
  expect(result.candidates.map(({ verdict, score }) => [verdict, score])).toEqual(
    edits.map(() => ['discard', null]),
  );
  expect(result.final).toMatchObject({ gain: 0, interval: [0, 0], confirmed: false });
  expect((await belay.cli(['export', result.id])).stdout).toBe('');
});

test.for([
  ['nothing editable', { target: { edit: ['lib/**'] } }, /Nothing is editable.*src\//],
  ['a missing metric', { objective: { metric: 'totl', goal: 'minimize' } }, /`totl`.*seen: total, wall_ms/],
  ['no direction', { objective: { metric: 'total' } }, /line \d+.*goal/is],
  [
    'a baseline that crashes',
    { evaluators: [{ kind: 'command', run: 'echo no such table; exit 4' }] },
    /no such table.*exited with 4/s,
  ],
  ['a failing check', { checks: [{ run: 'false' }] }, /pass its checks.*`false`/],
  ['a failing setup', { target: { setup: 'echo offline; exit 9' } }, /offline.*Setup must succeed/s],
  [
    'a secret that is not stored',
    { sandbox: { secrets: ['DB_PASSWORD'] } },
    /No secret is stored as DB_PASSWORD/,
  ],
  ['an unknown key', { evaluator: [] }, /line \d+.*evaluators/is],
])('preflight refuses %s, and proposes nothing', async ([, overrides, message]) => {
  const { exitCode, stdout, stderr } = await belay.cli([
    'run',
    sumStudy(['echo 1 > src/a'], overrides).file,
    '--json',
  ]);
  expect(stderr).toMatch(message);
  expect(exitCode).toBe(2);
  expect(stdout ? JSON.parse(stdout).spent.proposals : 0).toBe(0);
});

test('preflight points out a network error in the output of the baseline', async () => {
  const run = `node -e "require('net').connect(1, '127.0.0.1').on('error', (error) => console.log(error.message))"; sh bench.sh`;
  const result = await belay.run(sumStudy([], { evaluators: [{ kind: 'command', run }] }).file);
  expect(result.notes).toContainEqual({ kind: 'network', message: expect.stringContaining('ECONNREFUSED') });
});

test.for([
  ['stall', { stall: 2 }, 4],
  ['target', { target: 25 }, 2],
])('a study stops on %s, and says so', async ([reason, stop, proposals]) => {
  const edits = [8, 5, 6, 7, 1, 0].map((value) => `echo ${value} > src/a`);
  expect(await belay.run(sumStudy(edits, { stop }).file)).toMatchObject({
    stopReason: reason,
    spent: { proposals },
  });
});

test('the caps on evaluations and on time hold, the second even through a proposal that hangs', async () => {
  const edits = Array.from({ length: 30 }, (_, at) => `echo ${at + 11} > src/a`);
  const capped = await belay.run(sumStudy(edits, { stop: { evaluations: 12 } }).file);
  expect(capped.stopReason).toBe('evaluations');
  expect(capped.spent.evaluations).toBeLessThanOrEqual(12);
  expect(capped.spent.proposals).toBeGreaterThan(3);
  expect(await belay.run(sumStudy(['sleep 600'], { stop: { time: '3s' } }).file)).toMatchObject({
    stopReason: 'time',
  });
});

test('scored checks let a baseline that fails some of them climb', async () => {
  const checks = ['a', 'b', 'c'].map((name) => ({ name, run: `test $(cat src/${name}) -lt 10` }));
  const { file } = sumStudy(['echo 1 > src/a', 'echo 20 > src/b', 'echo 1 > src/c'], {
    evaluators: [{ kind: 'checks', checks }],
    objective: { metric: 'passed', goal: 'maximize' },
  });
  const result = await belay.run(file);
  expect(verdicts(result)).toEqual(['keep', 'discard', 'keep']);
  expect(result).toMatchObject({ baseline: { score: 0 }, final: { score: 2 } });
});

test('weights combine the metrics of several evaluators, within limits', async () => {
  const { file } = sumStudy(
    ['echo 20 > src/a', 'echo 50 > src/a; echo 9 > src/b', 'echo 99 > src/c', 'echo 12 > src/c'],
    {
      evaluators: [
        { kind: 'command', run: 'echo "a: $(cat src/a)"' },
        { kind: 'command', run: 'echo "{\\"b\\": $(cat src/b), \\"c\\": $(cat src/c)}"' },
      ],
      objective: { weights: { a: 0.5, c: 2 }, goal: 'maximize' },
      limits: [
        { metric: 'b', min: 'baseline' },
        { metric: 'c', max: 50 },
      ],
    },
  );
  const result = await belay.run(file);
  expect(verdicts(result)).toEqual(['keep', 'discard', 'discard', 'keep']);
  expect(result).toMatchObject({ baseline: { score: 25 }, final: { score: 34 } });
});

test('a hang is a crash after a timeout that follows from the baseline, and the proposer hears of it', async () => {
  const { file } = sumStudy(
    [
      'touch src/hang',
      'grep -q timeout "$BELAY_BRIEF" && grep -q "Aim low" "$BELAY_BRIEF_JSON" && echo 1 > src/a',
    ],
    {
      evaluators: [{ kind: 'command', run: 'test -e src/hang && sleep 600; sh bench.sh' }],
      program: 'program.md',
    },
  );
  writeFiles(join(file, '..'), { 'program.md': 'Aim low.' });
  expect(verdicts(await belay.run(file))).toEqual(['crash', 'keep']);
});

test('a target can be a git URL, whose setup runs once for all runs', async () => {
  const { repo, spec } = sumStudy(['echo 1 > src/a'], {}, { '.gitignore': 'built\n' });
  const target = { repo: `file://${repo}`, edit: ['src'], setup: 'shuf -i 1-1000000000 -n 1 > built' };
  const file = writeStudy({
    ...spec,
    target,
    evaluators: [{ kind: 'command', run: 'echo "total: $(($(cat built) + $(cat src/a)))"' }],
  });
  const [first, second] = [await belay.run(file), await belay.run(file)];
  expect(first.final).toMatchObject({ gain: 9, interval: [9, 9] });
  expect(second.baseline).toEqual(first.baseline);
  const patch = (await belay.cli(['export', first.id])).stdout;
  expect(readFileSync(join(patchedClone(repo, patch), 'src/a'), 'utf8')).toBe('1\n');
});

test('the keyless example improves precision while recall holds', async () => {
  const result = await belay.run('examples/tool-resolver/study.yaml');
  expect(result.final.confirmed).toBe(true);
});

test('wrong use of the command line exits with 2', async () => {
  const alone = await belayInstance();
  const uses = [
    ['run', 'missing.yaml'],
    ['show', 'nothing'],
    ['export', 'x', '--format', 'pdf'],
    ['run', sumStudy([]).file, '--detach'],
    ['nonsense'],
  ];
  for (const args of uses) expect((await alone.cli(args)).exitCode, args.join(' ')).toBe(2);
});

test('siblings that edit one line are made again on the new best, so that all their gains add up', async () => {
  // Each starts from 10 unless its brief says that it is a change to be made again.
  const again = `grep -q 'Make this change again' "$BELAY_BRIEF" && from=$(cat src/a) || from=10`;
  const edits = [1, 2, 4].map((gain) => `${again}; echo $((from - ${gain})) > src/a`);
  const result = await belay.run(sumStudy(edits, { parallel: 3 }).file);
  expect(verdicts(result)).toEqual(['keep', 'keep', 'keep']);
  expect(result.final).toMatchObject({ score: 23, gain: 7 });
});

test('parameters that run out, several at a time, leave no gap in the numbers', async () => {
  const proposer = { kind: 'parameters', parameters: [{ file: 'src/p.py', name: 'N', min: 1, max: 4 }] };
  const evaluators = [{ kind: 'command', run: "sed 's/N = /total: /' src/p.py" }];
  const study = { proposer, evaluators, parallel: 8, stop: { candidates: 20 } };
  const { stopReason, candidates } = await belay.run(sumStudy([], study, { 'src/p.py': 'N = 4\n' }).file);
  expect(stopReason).toBe('exhausted');
  expect(candidates.map(({ number }) => number)).toEqual(candidates.map((_, at) => at + 1));
  expect(candidates.filter(({ score }) => score !== null)).toHaveLength(3);
});

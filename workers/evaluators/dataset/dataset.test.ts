import { expect, onTestFinished, test } from 'vitest';
import { PassingOutage } from '#core/errors';
import { EvaluatorSpec } from '#core/study/evaluator';
import { openBlobs } from '#store/blobs';
import { openLeases } from '#store/lease';
import { completion } from '#testing/model-server';
import { modelsFixture } from '#testing/models';
import { temporaryFolder } from '#testing/repository';
import { openRunner, workspaceFor } from '../../runner';
import { snapshotSource } from '../../workspace/snapshot';
import { datasetEvaluator } from './dataset';
import { studyMemory } from './memory';

const ITEMS = ['a', 'b', 'c'].map((id) => ({
  id,
  input: { text: id },
  expected: id,
  assertions: [],
  metadata: {},
}));
const ECHO = `sed -E 's/"input":\\{"text":(".*")\\}/"output":\\1/'`;
const PROMPT = { prompt: 'prompt.md', model: 'small' };
const QUOTA = { status: 429, body: { error: { code: 'insufficient_quota', message: 'No credit' } } };

/** `evaluate` runs an evaluator on the baseline, or on a candidate with `edits`. */
async function fixture(handler = ({ prompt }) => prompt, files = {}) {
  const { store, server, models } = await modelsFixture(handler);
  const leases = openLeases(store.databaseUrl, { machine: 'test', gpu: 'test' }, 4);
  onTestFinished(leases.close);
  const lease = leases.lend({ gpu: false, onLost() {} });
  const tools = { store, models, lease, blobs: openBlobs(store.db), folder: temporaryFolder() };
  const target = { files: { 'prompt.md': '{{text}}', ...files }, edit: ['.'] };
  const workspace = await workspaceFor(tools, await snapshotSource(target, tools.blobs, tools), { target });
  const runner = openRunner(tools, {
    workspace,
    signal: new AbortController().signal,
    onOutput() {},
    studyId: 'study',
  });
  const baseline = await workspace.tree([]);
  async function evaluate(
    task,
    scorers = [{ kind: 'equals' }],
    { edits = {}, sample = 'first', ...run } = {},
  ) {
    const written = new Map(Object.entries(edits).map(([path, text]) => [path, Buffer.from(text)]));
    const tree = await workspace.tree([await workspace.write(baseline, written)]);
    const memory = studyMemory(store.db, 'study', sample);
    const parent = written.size > 0 ? baseline : null;
    const dataset = {
      items: ITEMS,
      inputs: ['text'],
      baseline,
      parent,
      memory,
      tools,
      scope: 'test',
      reuse: false,
      ...run,
    };
    const evaluator = datasetEvaluator(EvaluatorSpec.parse({ kind: 'dataset', task, scorers }));
    return evaluator({ tree, runner, dataset, seed: 1, timeoutMs: 30_000 });
  }
  return { evaluate, server, blobs: tools.blobs };
}

test('a command task may log between its lines, but not skip, repeat or garble one', async () => {
  const { evaluate } = await fixture();
  expect((await evaluate({ run: `echo '{ starting'; ${ECHO} | tac | head -c -1` })).metrics.equals).toBe(1);
  const failureOf = async (filter) => (await evaluate({ run: `${ECHO} | ${filter}` })).failure;
  expect(await failureOf('head -2')).toContain('no readable JSON line for 1 of 3 items');
  expect(await failureOf('sed p')).toContain('answered an item twice');
  expect(await failureOf('sed s/output/answer/')).toContain('missing or unreadable field');
  expect(await failureOf('cat; exit 3')).toContain('exited with 3');
});

test('answers are reused only where that is allowed, and only for the same prompt', async () => {
  const { evaluate, server } = await fixture();
  const evaluations = async (run) => (await evaluate(PROMPT, undefined, run)).evaluations;
  await evaluations({});
  expect(await evaluations({ sample: 'second', reuse: true, edits: { 'other.md': 'x' } })).toBe(0);
  expect(await evaluations({ sample: 'third' })).toBe(3);
  expect(await evaluations({ sample: 'fourth', reuse: true, edits: { 'prompt.md': '{{text}}!' } })).toBe(3);
  expect(server.requests).toHaveLength(9);
});

test("a command task keeps what it answered before a provider's failure, and nothing after it", async () => {
  const ask = `
    while read -r line; do
      curl -fs "$OPENAI_BASE_URL/chat/completions" -H "Authorization: Bearer $OPENAI_API_KEY" -d '{"messages":[]}' >&2 ||
        line=$(echo "$line" | sed 's/"text":"./"text":"error/')
      echo "$line" | ${ECHO}; sleep 0.3
    done`;
  const { evaluate, server } = await fixture(({ index }) => (index === 1 ? QUOTA : 'fine'));
  const task = { run: ask, sandbox: { model: { model: 'small' } } };
  await expect(evaluate(task)).rejects.toThrow('No credit');
  const before = server.requests.length;
  expect((await evaluate(task, [{ kind: 'equals' }, { kind: 'turns' }])).metrics).toMatchObject({
    equals: 1,
    turns: 1,
  });
  expect(server.requests.length - before).toBe(2);
});

test("a command scorer is the baseline's, whatever the candidate makes of it", async () => {
  const scorer = (score) => `sed -E 's/,"input.*/,"score":${score},"feedback":"Half."}/'`;
  const { evaluate } = await fixture(undefined, { 'score.sh': scorer(0.5) });
  const { items } = await evaluate(PROMPT, [{ kind: 'command', run: 'sh score.sh' }], {
    edits: { 'score.sh': scorer(1) },
  });
  expect(items[0].grades).toMatchObject([{ metric: 'command', value: 0.5, feedback: 'Half.' }]);
});

test('a judge without a verdict pauses the study, and is asked afresh when it resumes', async () => {
  let reply = 'Looks good to me.';
  const { evaluate } = await fixture(({ body }) => (body.model === 'judge' ? reply : 'a'));
  const scorers = [{ kind: 'judge', model: 'judge', criteria: 'Is it right?' }];
  await expect(evaluate(PROMPT, scorers)).rejects.toMatchObject({ name: 'Outage' });
  reply = 'It is.\nVERDICT: yes';
  expect((await evaluate(PROMPT, scorers)).metrics.judge).toBe(1);
});

test('a request that is refused for the parent too is no crash', async () => {
  const { evaluate } = await fixture(({ prompt }) =>
    prompt.includes('b') ? { status: 400, body: { error: 'Flagged' } } : prompt,
  );
  await expect(evaluate(PROMPT, undefined, { edits: { 'prompt.md': '{{text}}!' } })).rejects.toMatchObject({
    name: 'Outage',
  });
});

test.each([500, 504])(
  "a %i is a crash only when the parent's request is served meanwhile",
  async (status) => {
    let down = false;
    const { evaluate } = await fixture(({ prompt }) =>
      down || prompt.includes('!') ? { status, body: { error: 'Broken' } } : prompt,
    );
    const candidate = { edits: { 'prompt.md': '{{text}}!' } };
    await evaluate(PROMPT);
    expect(await evaluate(PROMPT, undefined, candidate)).toMatchObject({
      failure: expect.stringContaining('server error'),
      log: expect.stringContaining(`answered ${status}`),
    });
    down = true;
    await expect(evaluate(PROMPT, undefined, candidate)).rejects.toBeInstanceOf(PassingOutage);
  },
);

test("a pairwise judge's tie is no failure, and a loss is", async () => {
  const { evaluate } = await fixture(({ prompt }) => {
    if (!prompt.includes('VERDICT')) return prompt;
    return `VERDICT: ${prompt.indexOf('!') < prompt.indexOf('Output B') ? 'B' : 'A'}`;
  });
  const scorers = [{ kind: 'judge', model: 'large', pairwise: 'Calmer' }];
  expect((await evaluate(PROMPT, scorers)).items[0].grades).toMatchObject([{ value: 0.5, passed: true }]);
  const louder = await evaluate(PROMPT, scorers, { edits: { 'prompt.md': '{{text}}!' } });
  expect(louder.items[0].grades).toMatchObject([{ value: 0, passed: false }]);
});

test("an answer that is cut off is wrong, unless the limit is the user's own", async () => {
  const { evaluate } = await fixture(({ prompt }) => completion(prompt, { finish_reason: 'length' }));
  expect((await evaluate(PROMPT)).items[0].grades).toMatchObject([
    { value: 0, faults: ['The answer is cut off'] },
  ]);
  expect((await evaluate({ ...PROMPT, maxTokens: 1 })).metrics.equals).toBe(1);
});

test('a pattern that backtracks for ever is stopped', async () => {
  const { evaluate } = await fixture(() => `${'a'.repeat(60)}!`);
  expect((await evaluate(PROMPT, [{ kind: 'regex', pattern: '^(a+)+$' }])).failure).toContain('took over');
});

test('cases keep to their concurrency over concurrent runs, and are cleaned up after a crash', async () => {
  const { evaluate, server, blobs } = await fixture(() => 'heard');
  const file = { path: 'src/file', blob: await blobs.put(Buffer.from('fresh')), executable: false };
  const items = ITEMS.slice(1).map((item) => ({ ...item, fixture: [file] }));
  const tell = (what) => `curl -fs ${server.url} -d '{"messages":[{"content":"${what} '$BELAY_RUN_ID'"}]}'`;
  const sandbox = { ports: [Number(new URL(server.url).port)] };
  const task = {
    run: 'echo ed >> $BELAY_CASE/src/file; ! ls crash',
    before: tell('before'),
    after: tell('after'),
    concurrency: 1,
    sandbox,
  };
  const scorers = [{ kind: 'command', run: 'grep -qx freshed $BELAY_CASE/src/file && echo score: 1' }];
  const [fine, crashed] = await Promise.all([
    evaluate(task, scorers, { items }),
    evaluate(task, scorers, { items, edits: { crash: '' } }),
  ]);
  expect([fine.metrics.command, crashed.failure]).toEqual([1, 'failed: the task exited with 1']);
  const heard = server.requests.map(({ prompt }) => prompt);
  const ids = [...new Set(heard.map((line) => line.split(' ')[1]))];
  expect(ids).toHaveLength(3);
  expect(heard).toEqual(ids.flatMap((id) => [`before ${id}`, `after ${id}`]));
});

test("a stage finds its upstream's files, and not its own old ones", async () => {
  const { evaluate } = await fixture(undefined, { 'out/second.txt': 'stale', '.gitignore': 'out' });
  const stages = [
    { name: 'first', ...PROMPT, outputs: 'out/first.txt' },
    { name: 'second', needs: 'first', run: 'cat out/first.txt >> out/second.txt', outputs: 'out/second.txt' },
  ];
  expect((await evaluate({ stages })).items.map(({ output }) => output)).toEqual(['a', 'b', 'c']);
});

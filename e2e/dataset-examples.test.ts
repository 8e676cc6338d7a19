import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { copyExample, inserting, sharedServer } from '#testing/dataset-studies';

const shared = sharedServer();
const verdicts = ({ candidates }) => candidates.map(({ verdict }) => verdict);

test('the classifier prompt learns from groups of fit failures until it reaches its target', async () => {
  const { belay, serve, promptsTo } = shared;
  const rows = readFileSync('examples/ticket-classifier/tickets.csv', 'utf8').trim().split('\n');
  const teams = new Map(rows.map((row) => row.split(',')));
  serve({
    // It sends the tickets of three teams to billing, until the prompt explains that team.
    'gpt-4.1-nano': ({ prompt }) => {
      const team = teams.get(/Ticket: (.*)/.exec(prompt)[1]);
      return ['returns', 'security', 'product'].includes(team) && !prompt.includes(`Mind ${team}`)
        ? 'billing'
        : team;
    },
    'gpt-4.1': ({ prompt }) =>
      inserting('prompt.md', 'Ticket: {{text}}', `Mind ${/^expected: (\w+)/m.exec(prompt)[1]}.`),
  });
  const result = await belay.run(copyExample('ticket-classifier', (study) => (study.parallel = 1)));
  expect(verdicts(result)).toEqual(['keep', 'keep', 'keep']);
  expect(result).toMatchObject({ stopReason: 'target', final: { score: 1, confirmed: true } });
  expect(result.baseline.score).toBeCloseTo(0.5, 1);
  expect(result.notes.find(({ kind }) => kind === 'cost').message).toMatch(
    /With 15 candidates the study comes to about \$/,
  );
  expect(promptsTo('gpt-4.1')[0]).toContain('"billing" is given for several other labels');

  const get = (path) => belay.api('GET', `/studies/${result.id}${path}`);
  const { groups, confusion } = await get('/candidates/0/failures');
  expect(groups.map(({ title }) => title)).toContain('Confused: "billing" and "returns"');
  expect(confusion).toContainEqual({ expected: 'returns', given: 'billing', count: expect.any(Number) });
  const { counts, items } = await get('/candidates/1/items?split=validation&filter=fixed&limit=5');
  expect(counts).toMatchObject({ broken: 0, fixed: expect.toSatisfy((fixed) => fixed > 5) });
  expect(items.map(({ item, result, parent }) => [result.output === item.expected, parent.output])).toEqual(
    Array(5).fill([true, 'billing']),
  );

  expect(await get('/splits')).toMatchObject({
    sizes: { fit: 200, validation: 100, test: 300 },
    scores: ['fit', 'validation', 'test'].map((split) => ({ split, score: 1 })),
    looks: { measured: 1, read: 0 },
  });
  expect((await get('/test-items')).counts).toMatchObject({ all: 300, failed: 0 });
  await get('/test-items?offset=50');
  expect((await get('/splits')).looks.read).toBe(1);
});

test("the skill is scored on what each run left in its own folder and in the service's state", async () => {
  const { belay, serve, promptsTo } = shared;
  const registry = spawn(process.execPath, ['examples/migration-skill/registry.mjs', '0']);
  onTestFinished(() => registry.kill());
  const port = Number(/\d+/.exec(await once(registry.stdout, 'data')));
  const migrate = (braces) => `
    grep -rhoE "const [A-Z]+ = '.*'" . | while read -r _ name _ text; do
      curl -s -X PUT "$PROJECT/$(echo "$name" | tr A-Z a-z)" -d "$(echo "$text" | tr -d "'" ${braces})"
    done
    find . -name '*.js' -exec sed -i -E "s/const ([A-Z]+) = '.*'/const \\1 = getPrompt('\\L\\1\\E')/" {} +`;
  const rules = ['Double the braces.', 'Be careful.', 'Be careful again.'];
  serve({
    'gpt-4.1-mini': ({ prompt, body }) => {
      if (body.messages.length > 2 || prompt.includes('Be careful')) return 'Done.';
      return `\`\`\`sh${migrate(prompt.includes('Double') ? "| sed 's/[{}]/&&/g'" : '')}\n\`\`\``;
    },
    'gpt-4.1': () => inserting('SKILL.md', "In code, `getPrompt('NAME')` fetches it.", rules.shift()),
  });
  const result = await belay.run(
    copyExample('migration-skill', (study) => {
      study.sandbox = { ports: [port], env: { REGISTRY: `http://127.0.0.1:${port}` } };
      study.dataset.repeats = 1;
      study.stop.stall = 2;
      study.parallel = 1;
    }),
  );
  expect(verdicts(result)).toEqual(['keep', 'discard', 'discard']);
  expect(result).toMatchObject({
    stopReason: 'stall',
    final: { basis: expect.stringContaining('no holdout') },
  });
  expect(result.final.score).toBeCloseTo(0.5 * 0.75 + 0.3 * 0.75 + 0.2 * (10 / 12));
  expect(promptsTo('gpt-4.1')[0]).toContain('The registry should hold');
  expect(result.notes.find(({ kind }) => kind === 'dataset-files').message).toContain('cases/greeter/app.js');

  // These agents did nothing, after others had filled the registry.
  const { items } = await belay.api('GET', `/studies/${result.id}/candidates/2/items`);
  expect(new Set(items.map(({ result }) => result.metrics.completeness))).toEqual(new Set([0]));
});

const lacksPip = !process.env.CI && spawnSync('python3', ['-m', 'pip', '--version']).status !== 0;

test.skipIf(lacksPip)(
  'the Luigi pipeline reruns one stage, and keeps no change that harms a later one (skipped without pip)',
  async () => {
    const { belay, serve, promptsTo } = shared;
    const edits = ['Be vague.', 'Be specific and gloomy.', 'Be specific.'];
    const section = (prompt, heading) => prompt.split(`## ${heading}\n`)[1].split('\n## ')[0];
    const worth = (plan) => (plan.includes('gloomy') ? 0 : plan.includes('specific') ? 2 : 1);
    serve({
      'gpt-4.1-mini': ({ prompt }) => `Answer to: ${prompt.replace(/\s+/g, ' ')}`,
      'gpt-4.1': ({ prompt }) => {
        if (prompt.includes('## Output A')) {
          const lead = worth(section(prompt, 'Output A')) - worth(section(prompt, 'Output B'));
          return `Compared.\nVERDICT: ${['B', 'tie', 'A'][Math.sign(lead) + 1]}`;
        }
        if (!prompt.includes('## Question'))
          return inserting('prompts/risks.md', 'List the risks of this project.', edits.shift());
        const risks = section(prompt, 'Output');
        return `Read.\nVERDICT: ${risks.includes('specific') ? 4 : 1}`;
      },
    });
    const result = await belay.run(
      copyExample('luigi-planner', (study) => {
        Object.assign(study, { parallel: 1, stop: { candidates: 3 } });
        study.dataset.repeats = 1;
      }),
    );
    expect(verdicts(result)).toEqual(['discard', 'discard', 'keep']);
    expect(result.candidates[1].reason).toContain('the later stage plan fell from 0.5 to 0');
    expect(result).toMatchObject({ baseline: { score: 0.25 }, final: { score: 1 } });

    const calls = promptsTo('gpt-4.1-mini');
    const climb = calls.slice(
      calls.findIndex((call) => call.includes('vague')),
      calls.findLastIndex((call) => call.includes('gloomy')),
    );
    expect(climb.filter((call) => call.startsWith('Outline'))).toEqual([]);
    expect(calls.filter((call) => call.startsWith('Write') && call.includes('vague'))).toEqual([]);
    expect(promptsTo('gpt-4.1').find((prompt) => prompt.includes('# Candidate 1'))).toContain(
      'The weakest is risks',
    );
    expect(promptsTo('gpt-4.1').find((prompt) => prompt.includes('Which level'))).toContain(
      'From the earlier stage outline',
    );

    const study = `/studies/${result.id}`;
    const judged = await belay.api('GET', `${study}/unlabelled?judge=specific`);
    const [low, high] = ['1', '4'].map((level) => judged.filter(({ opinion }) => opinion.verdict === level));
    const label = ({ resultId, opinion: { subject } }, verdict) =>
      belay.request('PUT', `${study}/results/${resultId}/label`, { judge: 'specific', subject, verdict });
    await Promise.all([label(low[0], '1'), label(low[1], '1'), label(high[0], '4'), label(high[1], '1')]);
    expect((await label(low[2], 'seven')).status).toBe(400);
    expect(await belay.api('GET', `${study}/judges`)).toMatchObject([
      {
        ...{ judge: 'specific', labels: 4, agreed: 3, kappa: 0.5 },
        disagreements: [
          { label: '1', output: expect.stringContaining('Be specific'), opinion: { verdict: '4' } },
        ],
        repeats: { of: expect.toSatisfy((repeated) => repeated > 0), contradicted: 0 },
      },
      {
        judge: 'usable',
        kappa: null,
        orders: { of: expect.toSatisfy((pairs) => pairs > 0), contradicted: 0 },
      },
    ]);
  },
);

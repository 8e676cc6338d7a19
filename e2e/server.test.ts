import { get } from 'node:http';
import { execa } from 'execa';
import { Redis } from 'ioredis';
import { expect, test } from 'vitest';
import { belayInstance, startBelay, until } from '#testing/belay';
import { execute } from '#testing/postgres';
import { descendantsOf, isAlive } from '#testing/processes';
import { startRedis } from '#testing/redis';
import { patchedClone, sumStudy } from '#testing/study';

/** Unlike fetch, this can send any Host. */
function statusOf(url, headers) {
  return new Promise((resolve) => get(url, { headers }, (response) => resolve(response.resume().statusCode)));
}

function untilStep(belay, id, label) {
  return until(async () => {
    const { steps } = await belay.api('GET', `/studies/${id}/updates`);
    expect(steps).toContainEqual(expect.objectContaining({ label, log: 'waiting\n' }));
  });
}

test('the API wants a token and its own Host and Origin, and describes itself', async () => {
  const { url, token, api, request } = await startBelay();
  const studies = `${url}/api/v1/studies`;
  const authorization = `Bearer ${token}`;
  expect(await statusOf(`${url}/api/health`, {})).toBe(200);
  expect(await statusOf(studies, { authorization })).toBe(200);
  expect(await statusOf(studies, { authorization, origin: url })).toBe(200);
  expect(await statusOf(studies, {})).toBe(401);
  expect(await statusOf(studies, { authorization: 'Bearer wrong' })).toBe(401);
  expect(await statusOf(studies, { authorization, host: 'rebound.example' })).toBe(403);
  expect(await statusOf(studies, { authorization, origin: 'https://other.example' })).toBe(403);
  expect(await statusOf(studies, { authorization, origin: 'http://127.0.0.1:1' })).toBe(403);
  for (const page of [`/login?token=${token}`, '/', '/studies/any', '/no/such/page'])
    expect(await statusOf(url + page, { host: 'rebound.example' }), page).toBe(403);

  expect(Object.keys((await api('GET', '/openapi.json')).paths)).toContain('/studies/{id}');
  const refused = await request('POST', '/studies', { ...sumStudy([]).spec, objective: { metric: 'total' } });
  expect([refused.status, (await refused.json()).error]).toEqual([400, expect.stringContaining('goal')]);
  expect((await request('GET', '/studies/nothing')).status).toBe(404);
});

test('on Redis, a study pauses, resumes and stops, and a rejected change leaves the measured patch', async () => {
  const REDIS_URL = await startRedis();
  const belay = await startBelay({ REDIS_URL });
  const { repo, spec } = sumStudy([
    'echo 7 > src/a',
    'echo 4 > src/b',
    'echo 3 > src/b',
    'echo waiting; sleep 600',
  ]);
  const { id } = await belay.api('POST', '/studies?hold=true', spec);
  expect(await belay.settled(id)).toMatchObject({
    status: 'paused',
    halt: { kind: 'ready' },
    baseline: { score: 30 },
    candidates: [],
  });

  await belay.api('POST', `/studies/${id}/resume`);
  await untilStep(belay, id, 'Proposing #4');
  await belay.api('POST', `/studies/${id}/pause`);
  expect((await belay.cli(['show', id, '--wait'])).exitCode).toBe(1);
  await belay.api('POST', `/studies/${id}/stop`);
  expect(await belay.settled(id)).toMatchObject({
    status: 'finished',
    stopReason: 'user',
    final: { score: 20 },
  });

  // The third change rewrites the second's line, so it cannot stay without it.
  await belay.api('PUT', `/studies/${id}/candidates/2/review`, { decision: 'reject' });
  const reviewed = await belay.settled(id);
  expect(reviewed.candidates.map(({ verdict, inPatch }) => `${verdict} ${inPatch}`)).toEqual([
    'keep true',
    'keep false',
    'keep false',
  ]);
  expect(reviewed.final.score).toBe(27);
  const clone = patchedClone(repo, (await belay.cli(['export', id])).stdout);
  expect((await execa('sh', ['bench.sh'], { cwd: clone })).stdout).toBe('METRIC total=27');

  await belay.api('PUT', `/studies/${id}/candidates/2/review`, { decision: null });
  expect((await belay.settled(id)).final.score).toBe(20);
  const redis = new Redis(REDIS_URL);
  expect(await redis.keys('*belay-steps*')).not.toEqual([]);
  redis.disconnect();
});

test.for(['SIGINT', 'SIGKILL'])('%s leaves no process behind', async (signal) => {
  const belay = await startBelay({ DATABASE_URL: '' });
  const { stdout } = await belay.cli(['run', sumStudy(['echo waiting; sleep 600']).file, '--detach']);
  await untilStep(belay, stdout.trim(), 'Proposing #1');
  const processes = descendantsOf(belay.server.child.pid);
  const left = () => processes.filter(isAlive);
  // The dashboard, Postgres with its keeper and helpers, and the sandbox.
  expect(left().length).toBeGreaterThan(10);

  const status = await belay.server.stop(signal);
  if (signal === 'SIGINT') expect([status, left()]).toEqual([0, []]);
  else await until(() => expect(left()).toEqual([]));
});

test('a command that starts its own services advances no other study', async () => {
  const belay = await belayInstance();
  const abandoned = belay.launch(['run', sumStudy(['echo 7 > src/a', 'sleep 2; echo 7 > src/b']).file]);
  await until(() => expect(abandoned.output).toContain('#1'));
  await abandoned.stop();
  const id = /Study (\w+)/.exec(abandoned.output)[1];
  const show = async (...flags) => JSON.parse((await belay.cli(['show', id, '--json', ...flags])).stdout);
  expect((await show()).status).toBe('paused');
  await execute(belay.environment.DATABASE_URL, `UPDATE "Study" SET status = 'running', halt = NULL`);

  await belay.run(sumStudy(['sleep 3; echo 1 > src/a']).file);
  expect(await show()).toMatchObject({ status: 'running', spent: { proposals: 1 } });
  expect(await show('--wait')).toMatchObject({ status: 'finished', final: { score: 24 } });
});

test('a stored secret reaches the command, and is blanked in its log', async () => {
  const belay = await startBelay();
  await belay.cli(['secret', 'API_KEY'], { input: 'hunter2-hunter2\n' });
  const run = 'echo "key is $API_KEY"; echo "total: $(printf %s "$API_KEY" | wc -c)"';
  const { spec } = sumStudy([], {
    evaluators: [{ kind: 'command', run, sandbox: { secrets: ['API_KEY'] } }],
  });
  const { id } = await belay.api('POST', '/studies', spec);
  expect((await belay.settled(id)).baseline.score).toBe(15);
  const { log } = (await belay.api('GET', `/studies/${id}/candidates/0`)).measurements[0];
  expect(log).toContain('key is');
  expect(log).not.toContain('hunter2');
});

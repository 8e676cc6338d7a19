import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { until } from '#testing/belay';
import { sharedServer } from '#testing/dataset-studies';
import { commit, git } from '#testing/repository';
import { patchedClone, sumStudy } from '#testing/study';

const shared = sharedServer();

async function briefsOf(id, ...numbers) {
  const read = (number) => shared.belay.api('GET', `/studies/${id}/candidates/${number}`);
  return (await Promise.all(numbers.map(read))).map(({ brief }) => brief);
}

test('an idea reaches one brief, a candidate knows its program, and a later study gets the notes', async () => {
  const { api, settled } = shared.belay;
  const edits = ['echo 7 > src/a', 'echo 12 > src/b', 'echo 13 > src/c'];
  const { spec } = sumStudy(edits, { program: { text: 'First.' }, stop: { candidates: 2 }, parallel: 2 });
  const { id } = await api('POST', '/studies?hold=true', spec);
  await settled(id);
  await api('POST', `/studies/${id}/ideas`, { text: 'Try primes.' });
  await api('PATCH', `/studies/${id}`, { program: { text: 'Second.' } });
  expect(await api('GET', `/studies/${id}/spec`)).toHaveProperty('parallel', 2);
  await expect(api('POST', `/studies/${id}/extend`, { usd: 1 })).rejects.toThrow('no limit on usd');
  expect(await api('POST', `/studies/${id}/extend`, { candidates: 1 })).toEqual({ id });
  await api('POST', `/studies/${id}/resume`);
  const { candidates } = await settled(id);

  expect(candidates.map(({ programVersion }) => programVersion)).toEqual([2, 2, 2]);
  expect(await api('GET', `/studies/${id}/programs`)).toMatchObject([
    { version: 2, text: 'Second.', by: expect.any(String) },
    { version: 1, text: 'First.', by: null },
  ]);
  const [{ candidate }] = await api('GET', `/studies/${id}/ideas`);
  const told = (await briefsOf(id, 1, 2, 3)).map((brief) => brief.includes('Try primes.'));
  expect([told.filter(Boolean).length, told.indexOf(true) + 1]).toEqual([1, candidate]);
  await expect(api('POST', `/studies/${id}/ideas`, { text: 'Late.' })).rejects.toThrow('no more proposals');

  await api('PATCH', `/studies/${id}`, { parallel: null });
  expect(await api('GET', `/studies/${id}/spec`)).not.toHaveProperty('parallel');

  const notes = await api('GET', `/studies/${id}/notes`);
  const about = (edit) => `/studies/${id}/notes/${notes.find(({ text }) => text.includes(edit)).id}`;
  await api('PUT', about('edit 2'), { worked: false, text: 'Raising b is no use.' });
  await api('DELETE', about('edit 3'));
  const later = await api('POST', '/studies', { ...spec, stop: { candidates: 1 } });
  await settled(later.id);
  const [brief] = await briefsOf(later.id, 1);
  expect(brief).toContain('- Did not work: Raising b is no use.\n- Worked: edit 1 (for total)\n');
  expect(brief).not.toContain('edit 3');
});

test('a study that paused on a mistyped model goes on with another, and no other proposer is replaced', async () => {
  const { api, settled } = shared.belay;
  shared.serve({
    typo: () => ({ status: 404, body: { error: { code: 'model_not_found', message: 'No such model' } } }),
    right: () => 'Hypothesis: less\n\nFILE: src/a\n<<<<<<< SEARCH\n10\n=======\n7\n>>>>>>> REPLACE',
  });
  const { spec } = sumStudy([], { proposer: { kind: 'model', model: 'typo' }, stop: { candidates: 1 } });
  const { id } = await api('POST', '/studies', spec);
  expect(await settled(id)).toMatchObject({ status: 'paused' });
  const mended = { proposer: { kind: 'model', model: 'right' } };
  await api('PATCH', `/studies/${id}`, mended);
  await api('POST', `/studies/${id}/resume`);
  expect(await settled(id)).toMatchObject({ status: 'finished', final: { score: 27 } });

  const other = await api('POST', '/studies?hold=true', { ...spec, proposer: { kind: 'external' } });
  await expect(api('PATCH', `/studies/${other.id}`, mended)).rejects.toThrow('No model proposes');
});

test("a fork's patch applies to its own commit with the carried changes, and the curves join", async () => {
  const { api, settled, cli } = shared.belay;
  const edits = ['echo 7 > src/a', 'echo 4 > src/b', 'echo 0 > bench.sh'];
  const { repo, spec } = sumStudy(edits);
  const { id } = await api('POST', '/studies', spec);
  await settled(id);
  await expect(api('POST', `/studies/${id}/fork`, { candidate: 3 })).rejects.toThrow('has not been run');

  commit(repo, { 'src/c': '20\n' });
  const proposer = { kind: 'command', run: 'echo $(($(cat src/c) - 1)) > src/c; echo lower c' };
  const fork = await api('POST', `/studies/${id}/fork`, {
    candidate: 1,
    ref: 'main',
    proposer,
    stop: { candidates: 1 },
  });
  expect(await settled(fork.id)).toMatchObject({ baseline: { score: 37 }, final: { score: 36, gain: 1 } });

  // An extension stays on its study's commit, wherever the branch has gone.
  const forkedAt = git(repo, ['rev-parse', 'HEAD']);
  commit(repo, { 'src/a': '99\n' });
  const more = JSON.parse((await cli(['extend', fork.id, '--candidates', '2', '--json'])).stdout);
  expect(more).toMatchObject({ baseline: { score: 36 }, final: { score: 34 }, spent: { proposals: 2 } });
  const clash = await api('POST', `/studies/${more.id}/fork`, { ref: 'main' });
  expect((await settled(clash.id)).halt.message).toContain('conflict with the target in src/a');

  git(repo, ['reset', '--hard', forkedAt]);
  const clone = patchedClone(repo, (await cli(['export', more.id])).stdout);
  expect(execaSync('sh', ['bench.sh'], { cwd: clone }).stdout).toBe('METRIC total=34');
  const legs = await api('GET', `/studies/${more.id}/curve`);
  expect(legs.map(({ candidates }) => candidates.map(({ score }) => score))).toEqual([
    [30, 27],
    [37, 36],
    [36, 35, 34],
  ]);
});

test('a webhook is signed, and tried again after a restart until it is taken', async () => {
  const { api, settled } = shared.belay;
  const taken = [];
  let up = false;
  const receiver = createServer(async (request, response) => {
    const body = await text(request);
    if (up) taken.push({ body, headers: request.headers });
    response.writeHead(up ? 204 : 503).end();
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => receiver.close());
  const url = `http://127.0.0.1:${receiver.address().port}/private-path`;
  const { secret } = await api('POST', '/webhooks', { name: 'chat', url });

  const { id } = await api(
    'POST',
    '/studies?hold=true',
    sumStudy(['echo 7 > src/a'], { review: 'keep' }).spec,
  );
  await until(async () => expect((await api('GET', '/webhooks'))[0].failure).toContain('503'));
  expect(JSON.stringify(await api('GET', '/webhooks'))).not.toMatch(/private-path|whsec/);
  await shared.belay.server.stop();
  up = true;
  shared.belay.server = await shared.belay.start();
  await api('POST', `/studies/${id}/resume`);
  await settled(id);
  await api('PUT', `/studies/${id}/candidates/1/review`, { decision: 'approve' });

  await until(() => expect(taken).toHaveLength(3));
  const messages = Object.fromEntries(
    taken.map(({ body }) => JSON.parse(body)).map(({ type, data }) => [type, data]),
  );
  expect(messages).toMatchObject({
    'study.paused': { id, halt: { kind: 'ready' } },
    'review.waiting': { id, candidates: [1] },
    'study.finished': { id, final: { gain: 3 } },
  });
  for (const { body, headers } of taken) {
    const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
    const digest = createHmac('sha256', Buffer.from(secret.slice(6), 'base64'))
      .update(signed)
      .digest('base64');
    expect(headers['webhook-signature']).toBe(`v1,${digest}`);
  }
});

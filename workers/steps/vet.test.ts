import { expect, test } from 'vitest';
import { trialsOf } from '#store/studies/history';
import { sumStudy } from '#testing/study';
import { workshop } from '#testing/worker';

/** Tunes one constant, whose two values give these lines of metrics. */
async function tune(name, before, after) {
  const shop = await workshop();
  await shop.worker();
  const proposer = { kind: 'parameters', parameters: [{ file: 'src/p.py', name, choices: [1, 2] }] };
  const run = `grep -q 1 src/p.py && echo METRIC ${before} || echo METRIC ${after}`;
  const study = { proposer, evaluators: [{ kind: 'command', run }], stop: { candidates: 1 } };
  const id = await shop.study(sumStudy([], study, { 'src/p.py': `${name} = 1\n` }).spec);
  const { candidates } = await shop.reaches(id, { status: 'finished' });
  return { ...candidates[0], trial: (await trialsOf(shop.store.db, id, 'minimize'))[1] };
}

test('a tuned value under which another metric collapses is withheld, and the sampler takes it as failed', async () => {
  expect(await tune('DEPTH', 'total=9 accuracy=0.9', 'total=5 accuracy=0.1')).toMatchObject({
    verdict: 'keep',
    flags: [{ kind: 'secondary-worse' }],
    inPatch: false,
    trial: { outcome: 'blocked' },
  });
});

test('the diff of a tuned value raises no flag, as a person chose what may change', async () => {
  expect(await tune('SEED', 'total=9', 'total=5')).toMatchObject({
    flags: [],
    inPatch: true,
    trial: { outcome: 'ok' },
  });
});

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Outage, PassingOutage } from '#core/errors';
import { openLeases } from '#store/lease';
import { claimStep, waitingStudies } from '#store/studies/claims';
import { pauseStudy, resumeStudy } from '#store/studies/control';
import { reconcile } from '#store/studies/reconcile';
import { faultStep } from '#store/studies/steps';
import { until } from '#testing/belay';
import { execute } from '#testing/postgres';
import { absentRedis } from '#testing/redis';
import { temporaryFolder } from '#testing/repository';
import { sumStudy } from '#testing/study';
import { standIn, workshop } from '#testing/worker';

const oneEdit = (overrides) => sumStudy(['echo 7 > src/a'], overrides).spec;
const FINISHED = { status: 'finished', final: { score: 27 } };

const lapse = ({ databaseUrl }, id) =>
  execute(databaseUrl, `UPDATE "Worker" SET "seenAt" = now() - interval '1 minute' WHERE id = '${id}'`);

test('a study says what no worker has, and goes on with the first that has it', async () => {
  const shop = await workshop();
  await shop.worker();
  const corpus = join(temporaryFolder(), 'corpus');
  const id = await shop.study(oneEdit({ sandbox: { labels: ['big'], readOnly: [corpus] } }));
  await shop.reaches(id, { status: 'paused', halt: { message: expect.stringContaining('--labels big') } });
  mkdirSync(corpus);
  const big = await shop.worker({ labels: ['big'] });
  await shop.reaches(id, FINISHED);
  expect(await shop.store.db.measurement.groupBy({ by: 'workerId' })).toEqual([{ workerId: big.id }]);
});

test('a study runs, and its worker stops, while the queue is down', async () => {
  const shop = await workshop({ redisUrl: await absentRedis() });
  await shop.worker();
  await shop.reaches(await shop.study(oneEdit()), FINISHED);
});

test('the study with the fewest running steps is served first', async () => {
  const shop = await workshop();
  const { store } = await standIn(shop);
  const [greedy, modest] = [await shop.study(oneEdit()), await shop.study(oneEdit())];
  const notBefore = new Date(0);
  await store.db.step.createMany({
    data: [1, 2].map((number) => ({ studyId: greedy, number, body: {}, notBefore })),
  });
  const served = [];
  for (let turn = 0; turn < 3; turn++)
    served.push((await claimStep(store, (await waitingStudies(store))[0].id)).studyId);
  expect(served).toEqual([greedy, modest, greedy]);
});

test('a passing outage ends by itself; one that needs a person, or that a person has paused, does not', async () => {
  const shop = await workshop();
  const { store, presence } = await standIn(shop);
  const ids = [];
  for (const error of [
    new PassingOutage('It is down.'),
    new PassingOutage('It is down.'),
    new Outage('No credit.'),
  ]) {
    ids.push(await shop.study(oneEdit()));
    await faultStep(store, await claimStep(store, ids.at(-1)), error);
    expect(await shop.result(ids.at(-1))).toMatchObject({
      status: 'paused',
      halt: { message: expect.stringContaining(error.message) },
    });
  }
  const [passing, ...held] = ids;
  await pauseStudy(store, held[0]);
  await presence.retire();
  await shop.worker();
  await shop.reaches(passing, FINISHED);
  for (const id of held)
    expect(await shop.result(id)).toMatchObject({ status: 'paused', baseline: { score: null } });
});

test('a step that loses its worker every time pauses its study, which can be resumed', async () => {
  const shop = await workshop();
  const survivor = await standIn(shop);
  const id = await shop.study(oneEdit());
  let lost = 0;
  for (; lost < 10 && (await shop.result(id)).status === 'running'; lost++) {
    const { store } = await standIn(shop);
    await claimStep(store, id);
    await lapse(shop, store.id);
    await survivor.presence.beat();
    await reconcile(survivor.store);
  }
  expect([lost, (await shop.result(id)).halt.message]).toEqual([
    5,
    expect.stringContaining('5 workers in a row'),
  ]);
  await resumeStudy(shop.store, id);
  await reconcile(survivor.store);
  expect(await claimStep(survivor.store, id)).not.toBeNull();
});

function leasesOf({ databaseUrl }) {
  const leases = openLeases(databaseUrl, { machine: 'one', gpu: '' }, 4);
  onTestFinished(() => leases.close());
  return leases;
}

test("a frozen worker loses the machine's lease and its row locks, and learns of it", async () => {
  const shop = await workshop();
  const [frozen, other] = [await standIn(shop), await standIn(shop)];
  const id = await shop.study(oneEdit());
  const { signal } = new AbortController();
  const [onLost, holds] = [vi.fn(), vi.fn()];
  const holding = leasesOf(frozen.store)
    .lend({ gpu: false, onLost })
    .hold(true, signal, () =>
      frozen.store.db.$transaction(async (tx) => {
        await tx.study.update({ where: { id }, data: { name: 'never committed' } });
        holds();
        await until(() => expect(onLost).toHaveBeenCalled());
      }),
    )
    .catch(() => 'failed');
  await until(() => expect(holds).toHaveBeenCalled());

  const waiting = leasesOf(other.store)
    .lend({ gpu: false, onLost })
    .hold(true, signal, () => pauseStudy(other.store, id));
  await lapse(shop, frozen.store.id);
  await other.presence.beat();
  await waiting;
  expect(await holding).toBe('failed');
  expect(await shop.result(id)).toMatchObject({ name: 'sum', status: 'paused' });
});

test('one holder at a time has the GPU, while others share the machine', async () => {
  const leases = leasesOf((await workshop()).store);
  const { signal } = new AbortController();
  const hold = (gpu, work) => leases.lend({ gpu, onLost() {} }).hold(false, signal, work);
  const order = [];
  const waiting = [];
  await hold(true, async () => {
    waiting.push(hold(true, async () => order.push('second')));
    await hold(false, () => sleep(200).then(() => order.push('without')));
    order.push('first');
  });
  await Promise.all(waiting);
  expect(order).toEqual(['without', 'first', 'second']);
});

import { expect, test } from 'vitest';
import { sumStudy } from '#testing/study';
import { standIn, workshop } from '#testing/worker';
import { settle } from '../calls';
import { claimStep, ownClaims, releaseStep } from './claims';
import { pauseStudy } from './control';
import { finishStep } from './steps';
import { transition, transitionUnlocked } from './transition';

const BODY = { kind: 'relate', changes: [] };
const ONE_PENDING = { kept: [], line: [], trials: [], pending: [{}] };

/** A study with its first step claimed by a slot that keeps what it inherits. */
async function underWay(suits = true) {
  const shop = await workshop();
  const { store } = await standIn(shop);
  const newStudy = () => shop.study(sumStudy([]).spec);
  const id = await newStudy();
  const inherited = [];
  const slot = { suits: () => suits, inherit: (next) => inherited.push({ ...next, slot }) };
  const steps = () =>
    store.db.step.findMany({
      where: { studyId: id },
      select: { number: true, attempt: true, workerId: true },
      orderBy: { number: 'asc' },
    });
  const spend = (usd) =>
    settle(store, id, [{ id: '', charge: { usd, tokens: { input: 1, output: 1 }, ms: 1 } }]);
  const claim = { ...(await claimStep(store, id)), slot };
  return { shop, store, id, claim, inherited, steps, spend, newStudy };
}

const adding =
  (...numbers) =>
  async (turn) => {
    turn.set({ search: structuredClone(ONE_PENDING) });
    for (const number of numbers) turn.addStep(number, BODY);
  };

test('the write that ends a step claims the first of those that follow, and an audit leaves it be', async () => {
  const { store, claim, inherited, steps } = await underWay();
  await finishStep(store, claim, adding(7, 8));
  expect(inherited).toMatchObject([{ number: 7, attempt: 1, body: BODY, study: { name: 'sum' } }]);
  await store.db.step.updateMany({
    where: { number: 7 },
    data: { startedAt: new Date(Date.now() + 60_000) },
  });
  await releaseStep(store, (await ownClaims(store))[0]);
  expect(await steps()).toEqual([
    { number: 7, attempt: 1, workerId: store.id },
    { number: 8, attempt: 0, workerId: null },
  ]);
  await store.db.step.updateMany({ where: { number: 7 }, data: { startedAt: new Date(0) } });
  await releaseStep(store, inherited[0]);
  expect(await ownClaims(store)).toEqual([]);
});

test.each([
  ['another study waits', true, ({ newStudy }) => newStudy()],
  [
    'the study is paused',
    true,
    ({ store, id }) => transition(store, id, async (turn) => turn.set({ status: 'paused' })),
  ],
  ['the worker is taken for lost', true, ({ store }) => store.db.worker.deleteMany()],
  ['the worker no longer suits', false, () => {}],
])('no step is inherited when %s', async (_, suits, happen) => {
  const scene = await underWay(suits);
  await happen(scene);
  await finishStep(scene.store, scene.claim, adding(7));
  expect([scene.inherited, await scene.steps()]).toEqual([[], [{ number: 7, attempt: 0, workerId: null }]]);
});

test.each([
  ['another change', ({ store, id }) => transition(store, id, async (turn) => turn.set({ name: 'other' }))],
  ['spending', ({ spend }) => spend(0.5)],
  ['a later attempt', ({ store }) => store.db.step.updateMany({ data: { attempt: 2 } })],
])('without the lock, nothing is written if %s came between', async (_, comeBetween) => {
  const scene = await underWay();
  const written = await transitionUnlocked(scene.store, scene.claim, 0, async (turn) => {
    await comeBetween(scene);
    turn.set({ proposals: 99 });
    turn.addStep(7, BODY);
  });
  const { proposals } = await scene.store.db.study.findFirst();
  expect([written, proposals, await scene.steps()]).toMatchObject([
    false,
    0,
    [{ number: scene.claim.number }],
  ]);
});

test.each([
  ['only its own spending', 0.25, () => {}, [{ usd: 0.25, name: 'sum' }]],
  ['spending that it did not know of', 0, () => {}, [{ usd: 0 }, { usd: 0.25 }]],
  ['a pause', 0.25, ({ store, id }) => pauseStudy(store, id), [{ status: 'running' }, { status: 'paused' }]],
  [
    'an hour on the clock',
    0.25,
    ({ store }) => store.db.study.updateMany({ data: { runningMs: 3_600_000 } }),
    [{}, { runningMs: expect.closeTo(3_600_000, -5) }],
  ],
])('an inherited step is folded into the study as it is, after %s', async (_, usd, happen, seen) => {
  const scene = await underWay();
  await finishStep(scene.store, scene.claim, adding(7));
  await scene.spend(0.25);
  await happen(scene);
  const studies = [];
  await finishStep(scene.store, scene.inherited[0], async ({ study }) => void studies.push(study), usd);
  expect([studies, await scene.steps()]).toMatchObject([seen, []]);
});

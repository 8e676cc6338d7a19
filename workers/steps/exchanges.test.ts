import { expect, onTestFinished, test, vi } from 'vitest';
import { sha256 } from '#store/blobs';
import { until } from '#testing/belay';
import { startModelServer } from '#testing/model-server';
import { sumStudy } from '#testing/study';
import { workshop } from '#testing/worker';

test('a reply is read at once, but is no candidate until it is stored', async () => {
  const model = await startModelServer(() => 'Hypothesis: less\n\nFILE: src/a\n```\n7\n```');
  onTestFinished(() => model.close());
  vi.stubEnv('OPENAI_BASE_URL', model.url);
  const shop = await workshop();
  const { db } = shop.store;
  const holder = await db.$pool.connect();
  await holder.query('BEGIN; LOCK TABLE "ModelCall" IN SHARE MODE');
  await shop.worker();
  const id = await shop.study(sumStudy([''], { proposer: { kind: 'model', model: 'm' } }).spec);

  await until(async () => expect(await db.blob.count({ where: { key: sha256('7\n') } })).toBe(1));
  await holder.query('SELECT pg_sleep(0.5)');
  const candidates = await db.candidate.count({ where: { number: 1 } });
  holder.release(true);
  expect(candidates).toBe(0);
  await shop.reaches(id, { status: 'finished', final: { score: 27 } });
  expect(await db.modelCall.count()).toBe(1);
});

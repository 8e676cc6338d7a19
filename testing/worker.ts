// Workers inside the test's process, on one database.
import { expect, onTestFinished } from 'vitest';
import { StudySpec } from '#core/study/study';
import { openStore } from '#store/store';
import { createStudy } from '#store/studies/control';
import { studyResult } from '#store/studies/views';
import { openPresence } from '#store/workers';
import { startWorker } from '#workers/worker';
import { until } from './belay';
import { temporaryFolder } from './repository';
import { freshDatabase } from './store';

export async function workshop(settings = {}) {
  const databaseUrl = await freshDatabase();
  function connect() {
    const store = openStore({ databaseUrl, secret: 'test secret', ...settings });
    onTestFinished(() => store.close());
    return store;
  }
  const store = connect();
  const result = (id) => studyResult(store.db, id);
  return {
    ...{ store, databaseUrl, connect, result },
    async worker(options = {}) {
      const own = {
        store: connect(),
        folder: temporaryFolder(),
        examplesFolder: '',
        slots: 4,
        labels: [],
        ...options,
      };
      const worker = await startWorker(own);
      onTestFinished(() => worker.stop());
      return { ...worker, id: own.store.id };
    },
    study: (spec, hold) => createStudy(store, StudySpec.parse(spec), hold),
    reaches: (id, shape) =>
      until(async () => {
        const now = await result(id);
        expect(now).toMatchObject(shape);
        return now;
      }, 100_000),
  };
}

/** A worker that only says that it is there, for the test to act as. */
export async function standIn(shop) {
  const store = shop.connect();
  const presence = openPresence(store, { id: store.id, host: 'test', slots: 1, labels: [] });
  onTestFinished(() => presence.retire().catch(() => {}));
  await presence.beat();
  return { store, presence };
}

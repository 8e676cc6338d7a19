import { mkdir, readFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { openBlobs } from '#store/blobs';
import { openLeases } from '#store/lease';
import { log, warnOf } from '#store/log';
import { reconcile } from '#store/studies/reconcile';
import { tidyDatabase } from '#store/tidy';
import { HEARTBEAT_MS, LAPSE_MS, openPresence } from '#store/workers';
import { ownLabels } from './dispatch/fitness';
import { openSlots } from './dispatch/slots';
import { errandSource, stepSource, type Workplace } from './dispatch/sources';
import { openModels } from './models/models';
import type { Tools } from './tools';
import { clearAway } from './workspace/scratch';
import { dismissSpares } from './workspace/spare';

const ERRAND_SLOTS = 8;
const TIDY_MS = 10 * 60_000;
const STOPPING_MS = 3000;

export type WorkerOptions = Pick<Tools, 'store' | 'folder' | 'examplesFolder'> & {
  /** Steps at once. Most of them wait, for a model or for the machine's lease. */
  slots: number;
  /** What studies may ask for. Absent, `gpu` if the machine has one. */
  labels?: string[];
  /** The only studies to advance; the list may grow. Absent, all of them. */
  only?: string[];
};

/** Containers on one machine share its processors, and its boot id. */
async function machineId(): Promise<string> {
  if (process.env.BELAY_MACHINE) return process.env.BELAY_MACHINE;
  return process.platform === 'linux' ? readFile('/proc/sys/kernel/random/boot_id', 'utf8') : hostname();
}

async function repeat(everyMs: number, signal: AbortSignal, work: () => Promise<void>): Promise<void> {
  while (await sleep(everyMs, true, { signal }).catch(() => false)) {
    await work().catch(warnOf('The database is out of reach'));
  }
}

/** Waits, but not on a database that does not answer. */
async function briefly(work: Promise<unknown>[]): Promise<void> {
  await Promise.race([Promise.allSettled(work), sleep(STOPPING_MS, null, { ref: false })]);
}

/**
 * Takes steps and errands until it is stopped; a store serves one worker.
 * Stopping aborts its work, which any worker then takes up again.
 */
export async function startWorker({
  slots,
  labels = ownLabels(),
  only,
  ...options
}: WorkerOptions): Promise<{ stop(): Promise<void> }> {
  const { store, folder } = options;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const info = { id: store.id, host: hostname(), slots, labels };
  const presence = openPresence(store, info);
  const names = { machine: await machineId(), gpu: process.env.CUDA_VISIBLE_DEVICES ?? '' };
  const leases = openLeases(store.databaseUrl, names, slots + ERRAND_SLOTS);
  const shared = { ...options, workerId: store.id, blobs: openBlobs(store.db), models: openModels(store) };
  const place: Workplace = {
    ...{ store, folder, labels },
    toolsFor: (abort, gpu) => ({ ...shared, lease: leases.lend({ gpu, onLost: () => abort.abort() }) }),
  };

  await presence.beat();
  const studies = stepSource(place, only);
  const steps = openSlots(store, 'steps', slots, studies);
  const errands = openSlots(store, 'errands', ERRAND_SLOTS, errandSource(place));
  const both = [steps, errands];
  // A worker that is cut off drops its work before others take it, and the machine's lease with it.
  const cutOff = setTimeout(() => {
    for (const work of both) void work.abort();
  }, LAPSE_MS - HEARTBEAT_MS);
  const unsubscribe = await store.events.subscribe(({ kind, id }) => {
    if (kind === 'work') void (id === 'steps' ? steps : errands).fill();
    if (kind === 'cancel') for (const work of both) work.audit().catch(() => {});
  });

  const stopping = new AbortController();
  const loops = [
    repeat(HEARTBEAT_MS, stopping.signal, async () => {
      await presence.beat();
      cutOff.refresh();
    }),
    repeat(HEARTBEAT_MS, stopping.signal, async () => {
      for (const work of both) await work.audit();
      await reconcile(store, only);
      await studies.revive();
      for (const work of both) await work.fill();
    }),
  ];
  void repeat(TIDY_MS, stopping.signal, async () => {
    await clearAway(folder).catch(warnOf('The work folder was not tidied'));
    await tidyDatabase(store.db);
  });
  for (const work of both) void work.fill();
  log.info({ worker: info }, 'The worker has started');

  return {
    async stop() {
      stopping.abort();
      unsubscribe();
      await briefly([...loops, ...both.map((work) => work.abort(true))]);
      clearTimeout(cutOff);
      await dismissSpares();
      await briefly([presence.retire(), leases.close(), shared.models.close()]);
      log.info({ worker: info }, 'The worker has stopped');
    },
  };
}

import PQueue from 'p-queue';
import { announce } from '#store/events';
import { warnOf } from '#store/log';
import type { QueueName } from '#store/queues';
import type { Store } from '#store/store';

/** Work that this worker has claimed. */
export type Task = { key: string; run(abort: AbortController): Promise<void> };

/** One kind of work, as Postgres lists it. */
export type Source = {
  /** The next task for this worker. `declined` when there is none, but work that another may be able to do. */
  claim(): Promise<Task | 'declined' | null>;
  /** Gives back what this worker owns and is not running, and names the running tasks that it still owns. */
  audit(running: Set<string>): Promise<Set<string>>;
};

export type Slots = {
  /** Takes work until there is none, or no slot is free. */
  fill(): Promise<void>;
  /** Stops the tasks that have been cancelled or given to another. */
  audit(): Promise<void>;
  /** Stops all tasks and waits for them. With `forGood`, no other starts. */
  abort(forGood?: boolean): Promise<void>;
};

const onError = warnOf('Work was cut short, and will be taken up again');

/**
 * Runs up to `size` tasks at once. A job of the queue is a ticket for one task, whichever is due:
 * so the order is fair among studies, and a job that is lost or comes twice does no harm.
 * A slot that comes free takes the next task without a ticket.
 */
export function openSlots(store: Store, name: QueueName, size: number, source: Source): Slots {
  const running = new Map<string, { abort: AbortController; done: Promise<void> }>();
  // One claim at a time, so that each sees the ones before it.
  const turns = new PQueue({ concurrency: 1 });
  let backlog = false;
  let closed = false;
  let filling: Promise<void> | undefined;

  function take(): Promise<{ done: Promise<void> } | 'declined' | null> {
    return turns.add(async () => {
      if (closed) return null;
      if (running.size >= size) {
        backlog = true;
        return 'declined';
      }
      const task = await source.claim();
      if (closed) return null;
      if (!task || task === 'declined') {
        backlog = false;
        return task;
      }
      const abort = new AbortController();
      const done = task
        .run(abort)
        .catch(onError)
        .finally(() => {
          running.delete(task.key);
          void (backlog ? fill() : take().catch(onError));
        });
      running.set(task.key, { abort, done });
      return { done };
    });
  }

  async function takeAll(): Promise<void> {
    for (let taken = await take(); taken && taken !== 'declined'; ) taken = await take();
  }

  function fill(): Promise<void> {
    // Calls that pile up share one round, which starts after the last of them.
    filling ??= turns
      .onIdle()
      .then(() => {
        filling = undefined;
        return takeAll();
      })
      .catch(onError);
    return filling;
  }

  async function onTicket(): Promise<void> {
    const taken = await take();
    if (taken === 'declined') await announce(store.db, { kind: 'work', id: name });
    else await taken?.done;
  }

  store.queues.consume(name, size, () => onTicket().catch(onError));
  return {
    fill,
    audit: () =>
      turns.add(async () => {
        const owned = await source.audit(new Set(running.keys()));
        for (const [key, { abort }] of running) if (!owned.has(key)) abort.abort();
      }),
    async abort(forGood = false) {
      closed ||= forGood;
      for (const { abort } of running.values()) abort.abort();
      await Promise.all([...running.values()].map(({ done }) => done));
    },
  };
}

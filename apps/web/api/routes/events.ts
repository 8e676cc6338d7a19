import { setTimeout } from 'node:timers/promises';
import { z } from '@hono/zod-openapi';
import { streamSSE } from 'hono/streaming';
import type { ServerEvent } from '#core/views/study';
import type { Database } from '#store/database';
import { studyUpdate } from '#store/studies/views';
import { identify } from '../access';
import { guarded, routes } from '../route';
import { LATEST, StudyId } from './studies';

const KEEP_ALIVE_MS = 10_000;
const PAUSE_MS = 100;

/**
 * Gives a function to call when a study may have changed. It sends what has changed since its last time:
 * at once, and then at most once a pause. So a dashboard need not ask, and all of them share one read.
 */
function updater(db: Database, id: string, send: (event: ServerEvent) => Promise<void>): () => Promise<void> {
  let since: number | undefined;
  let state: 'idle' | 'reading' | 'behind' = 'idle';
  async function sendUpdate(): Promise<void> {
    const update = await studyUpdate(db, id, since ?? LATEST);
    await send({ kind: 'update', id, since: since ?? update.revision, update });
    since = update.revision;
  }
  return async () => {
    const running = state !== 'idle';
    state = 'behind';
    if (running) return;
    while (state === 'behind') {
      state = 'reading';
      // The dashboard's own read then says what is wrong.
      await sendUpdate().catch(() => send({ kind: 'all', id: '' }));
      await setTimeout(PAUSE_MS);
    }
    state = 'idle';
  };
}

export const events = routes().openapi(
  guarded({
    method: 'get',
    path: '/events',
    needs: 'read',
    summary:
      'Server-sent events, each {kind, id}: `study` and `log` name a study to read again; `all` means any. With `study`, its changes come too, as {kind: "update", id, since, update}',
    request: { query: z.object({ study: StudyId.shape.id.optional() }) },
    responses: { 200: { description: 'A text/event-stream' } },
  }),
  (c) => {
    const { study } = c.req.valid('query');
    const { store } = c.env;
    const response = streamSSE(c, async (stream) => {
      // Events that pile up behind a slow reader collapse into one each.
      const unsent = new Set<string>();
      const send = async (event: ServerEvent): Promise<void> => {
        const data = JSON.stringify(event);
        if (unsent.has(data)) return;
        unsent.add(data);
        await stream.writeSSE({ data });
        unsent.delete(data);
      };
      const endIfRevoked = async (): Promise<void> => {
        if (await identify(c.env, c.req.raw.headers).catch(() => null)) return;
        // An open dashboard then reads again, is refused, and shows how to sign in.
        void send({ kind: 'all', id: '' });
        setImmediate(() => stream.abort());
      };
      const update = study ? updater(store.db, study, send) : undefined;
      const unsubscribe = await store.events.subscribe(({ kind, id }) => {
        if (kind === 'token' || kind === 'all') void endIfRevoked();
        if (kind !== 'study' && kind !== 'log' && kind !== 'all') return;
        void send({ kind, id });
        if (id === study) void update?.();
      });
      await endIfRevoked();
      await send({ kind: 'all', id: '' });
      void update?.();
      const keepAlive = setInterval(() => stream.write(':\n\n'), KEEP_ALIVE_MS);
      if (!stream.aborted) await new Promise<void>((resolve) => stream.onAbort(resolve));
      clearInterval(keepAlive);
      unsubscribe();
    });
    response.headers.set('Cache-Control', 'no-cache, no-transform');
    response.headers.set('X-Accel-Buffering', 'no');
    return response;
  },
);

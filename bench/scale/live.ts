// How soon a verdict shows on many open dashboards.
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { ReadableStream } from 'node:stream/web';
import type { Browser } from '@playwright/test';
import { QueryClient, QueryObserver } from '@tanstack/react-query';
import { updated } from '#core/views/changes';
import type { StudyUpdate } from '#core/views/study';
import { withClient } from '#store/database';
import { followEvents } from '../../apps/web/app/shell/live';
import { until } from '../cluster';
import { propose, type Seeded } from './seed';
import { freshContext, shownAt } from './timers';

const VERDICTS = 10;

/** Tells when each verdict is written, which is a little before it is committed. */
const WATCH = `CREATE FUNCTION pg_temp.tell() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    PERFORM pg_notify('verdict', json_build_array(NEW.hypothesis, extract(epoch FROM clock_timestamp()) * 1000)::text);
    RETURN NULL; END $$;
  CREATE TRIGGER tell AFTER INSERT OR UPDATE OF verdict ON "Candidate" FOR EACH ROW WHEN (NEW.verdict IS NOT NULL)
    EXECUTE FUNCTION pg_temp.tell();
  LISTEN verdict`;

/**
 * A dashboard without its drawing: the page's own handling of the event stream, and its requests.
 * Gives the time at which each hypothesis was first seen with a verdict.
 */
async function follower(
  { cluster, id }: Seeded,
  token: string,
  signal: AbortSignal,
): Promise<Map<string, number>> {
  const get = (path: string, signal?: AbortSignal): Promise<Response> =>
    fetch(`${cluster.origin}/api/v1${path}`, { headers: { authorization: `Bearer ${token}` }, signal });
  const client = new QueryClient();
  const queryKey = ['study', id, 'state'];
  async function queryFn(): Promise<StudyUpdate> {
    const known = (): StudyUpdate | undefined => client.getQueryData(queryKey);
    const update: StudyUpdate = await (
      await get(`/studies/${id}/updates?since=${known()?.revision ?? 0}`)
    ).json();
    // One process stands for many browsers, so it keeps only the latest rows for each.
    return updated(known(), { ...update, candidates: update.candidates.slice(-VERDICTS) });
  }
  const seen = new Map<string, number>();
  const observer = new QueryObserver(client, { queryKey, queryFn, retry: false, structuralSharing: false });
  observer.subscribe(({ data }) => {
    for (const { hypothesis, verdict } of data?.candidates ?? [])
      if (verdict && !seen.has(hypothesis)) seen.set(hypothesis, Date.now());
  });
  await observer.refetch({ throwOnError: true, cancelRefetch: false });
  const onEvent = followEvents(client, id);
  const { body } = await get(`/events?study=${id}`, signal);
  createInterface({ input: Readable.fromWeb(body as ReadableStream) })
    .on('line', (line) => line.startsWith('data: ') && onEvent(JSON.parse(line.slice('data: '.length))))
    .on('error', () => {});
  return seen;
}

/** For each of some real verdicts, the milliseconds until the last dashboard has it. One is Chromium. */
export async function verdictDelays(seeded: Seeded, browser: Browser, dashboards: number): Promise<number[]> {
  const { cluster, id } = seeded;
  const { token } = await (
    await cluster.request('POST', '/tokens', { name: 'Viewer', role: 'viewer' })
  ).json();
  const ending = new AbortController();
  const followers: Map<string, number>[] = [];
  while (followers.length < dashboards - 1) followers.push(await follower(seeded, token, ending.signal));
  const context = await freshContext(browser, cluster);
  const page = await context.newPage();
  await page.goto(`${cluster.origin}/studies/${id}`);
  await shownAt(page, 'Reword the rule');

  const delays: number[] = [];
  await withClient(cluster.databaseUrl(), async (client) => {
    const written = new Map<string, number>();
    client.on('notification', ({ payload = '' }) =>
      written.set(...(JSON.parse(payload) as [string, number])),
    );
    await client.query(WATCH);
    for (let round = 0; round < VERDICTS; round++) {
      const hypothesis = `Add a rule for nothing${round}`;
      const inBrowser = page.waitForFunction(
        (text) =>
          [...document.querySelectorAll('tr')].some(
            ({ textContent }) => textContent?.includes(text) && textContent.includes('Discard'),
          ) && Date.now(),
        hypothesis,
      );
      await propose(seeded, `nothing${round}`);
      await until('all dashboards', async () => followers.every((seen) => seen.has(hypothesis)));
      const times = [
        Number(await (await inBrowser).jsonValue()),
        ...followers.map((seen) => Number(seen.get(hypothesis))),
      ];
      delays.push(Math.max(...times) - Number(written.get(hypothesis)));
    }
    await client.query('DROP TRIGGER tell ON "Candidate"');
  });
  ending.abort();
  await context.close();
  return delays;
}

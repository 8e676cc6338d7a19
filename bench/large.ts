// npx tsx bench/large.ts: pages, API, live verdicts and memory, with a very long study among many.
import { setTimeout as sleep } from 'node:timers/promises';
import { median, quantile } from 'simple-statistics';
import { withClient } from '#store/database';
import { type Cluster, openCluster } from './cluster';
import { instanceMemory } from './memory';
import { verdictDelays } from './scale/live';
import { pagesOf, type Route, routesOf } from './scale/reading';
import { finish, nextCandidate, promote, seed } from './scale/seed';
import { fetched, launchBrowser, pageTime, timings } from './scale/timers';
import { table } from './search/table';

const SIZE = { candidates: 10_000, gains: 50, items: 20_000, studies: 200 };
const TARGETS = { pageMs: 1000, routeMs: 100, verdictMs: 500, megabytes: 500 };
const DASHBOARDS = 50;
const REQUESTS = 40;
const IDLE_MS = 30_000;

const misses: string[] = [];

function judged(what: string, value: number, target: number): string {
  if (value < target) return value.toFixed(0);
  misses.push(what);
  return `${value.toFixed(0)} MISSED`;
}

function describe(cluster: Cluster): Promise<void> {
  return withClient(cluster.databaseUrl(), async (client) => {
    const { rows } = await client.query(`SELECT (SELECT count(*) FROM "Study") AS studies,
      (SELECT max(proposals) FROM "Study") AS candidates, (SELECT count(*) FROM "ItemResult") AS results,
      pg_size_pretty(pg_database_size(current_database())) AS size`);
    const [{ studies, candidates, results, size }] = rows;
    console.log(
      `\n${studies} studies; the longest has ${candidates} candidates and ${results} item results; ${size}.`,
    );
  });
}

const cluster = await openCluster('postgres');
const server = cluster.belay('start');
const browser = await launchBrowser();
try {
  const seeded = await seed(cluster, SIZE);
  const delays = await verdictDelays(seeded, browser, DASHBOARDS);
  await describe(cluster);
  table(
    `A verdict on the last of ${DASHBOARDS} dashboards, in ms`,
    'Verdicts',
    'Median',
    'Slowest',
  )(delays.length, median(delays).toFixed(0), judged('verdicts', Math.max(...delays), TARGETS.verdictMs));

  const routeRow = table(`Each reading route, ${REQUESTS} times, in ms`, 'Route', 'First', 'Median', 'p95');
  const all: number[] = [];
  async function timeRoutes(routes: Route[]): Promise<void> {
    for (const { name, path } of routes) {
      const times = await timings(REQUESTS, () => fetched(cluster, path));
      all.push(...times);
      const p95 = judged(name, quantile(times, 0.95), TARGETS.routeMs);
      routeRow(name, Number(times[0]).toFixed(0), median(times).toFixed(0), p95);
    }
  }
  const needsClimb = ({ name }: Route): boolean => name.startsWith('/proposals');
  await timeRoutes((await routesOf(seeded, { awaited: await nextCandidate(seeded) })).filter(needsClimb));
  await finish(seeded);
  const promotion = await promote(seeded);
  await timeRoutes((await routesOf(seeded, { promotion })).filter((route) => !needsClimb(route)));
  routeRow('All', '', median(all).toFixed(0), judged('all routes', quantile(all, 0.95), TARGETS.routeMs));

  const pageRow = table('Each page until it shows its content, in ms', 'Page', 'Median of 3');
  for (const [name, path, text] of pagesOf(seeded, promotion))
    pageRow(name, judged(name, await pageTime(browser, cluster, path, text), TARGETS.pageMs));
  await browser.close();

  await sleep(IDLE_MS);
  const { belay, postgres } = instanceMemory(Number(server.child.pid), cluster.home);
  const memoryRow = table(`Memory ${IDLE_MS / 1000} s after all that, in MB`, 'Processes', 'PSS', 'RSS');
  memoryRow('Worker, dashboard and keeper', belay.pss, belay.rss);
  memoryRow('Postgres', postgres.pss, postgres.rss);
  memoryRow('All', judged('memory', belay.pss + postgres.pss, TARGETS.megabytes), belay.rss + postgres.rss);
  console.log(misses.length > 0 ? `\nMissed: ${misses.join(', ')}.` : '\nEvery target is met.');
} finally {
  await browser.close();
  await cluster.stop();
  await cluster.remove();
}
process.exit(misses.length > 0 ? 1 : 0);

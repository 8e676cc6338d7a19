import { type Browser, type BrowserContext, chromium, type Page } from '@playwright/test';
import { median } from 'simple-statistics';
import { findProgram } from '../../apps/cli/services/programs';
import { type Cluster, TOKEN } from '../cluster';

const PATIENCE_MS = 30_000;

/** The milliseconds that each of some runs takes, one after another. */
export async function timings(runs: number, work: (run: number) => Promise<unknown>): Promise<number[]> {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const began = performance.now();
    await work(run);
    times.push(performance.now() - began);
  }
  return times;
}

/** Reads a route to its last byte. */
export async function fetched(cluster: Cluster, path: string): Promise<void> {
  await (await cluster.request('GET', path)).arrayBuffer();
}

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: findProgram('chromium') });
}

/** Signed in, with nothing in its cache. */
export async function freshContext(browser: Browser, { origin }: Cluster): Promise<BrowserContext> {
  const context = await browser.newContext({ viewport: { width: 1360, height: 900 } });
  context.setDefaultTimeout(PATIENCE_MS);
  await context.request.get(`${origin}/login?token=${TOKEN}`, { maxRedirects: 0 });
  return context;
}

/** The time, as `Date.now` has it, of the frame after the one in which the page, come to life, holds this text. */
export async function shownAt(page: Page, text: string): Promise<number> {
  const shows = (wanted: string): boolean => {
    const main = document.querySelector('main');
    return (
      Object.keys(main ?? {}).some((key) => key.startsWith('__react')) &&
      !!main?.textContent?.includes(wanted)
    );
  };
  await page.waitForFunction(shows, text).catch(() => {
    throw new Error(`${page.url()} never showed "${text}".`);
  });
  return page.evaluate(
    () => new Promise<number>((resolve) => requestAnimationFrame(() => resolve(Date.now()))),
  );
}

/** From asking for a page until it shows `text`: the median of three visits, each with an empty cache. */
export async function pageTime(
  browser: Browser,
  cluster: Cluster,
  path: string,
  text: string,
): Promise<number> {
  const times = [];
  for (let visit = 0; visit < 3; visit++) {
    const context = await freshContext(browser, cluster);
    const page = await context.newPage();
    const began = Date.now();
    await page.goto(cluster.origin + path, { waitUntil: 'commit' });
    times.push((await shownAt(page, text)) - began);
    await context.close();
  }
  return median(times);
}

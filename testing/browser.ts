// A real browser on the dashboard.
import { AxeBuilder } from '@axe-core/playwright';
import { expect as browserExpect, chromium } from '@playwright/test';
import { expect, onTestFinished } from 'vitest';
import { findProgram } from '../apps/cli/services/programs';

const PATIENCE_MS = 30_000;

/** Playwright's `expect`, which waits for the page. */
export const see = browserExpect.configure({ timeout: PATIENCE_MS });

/**
 * A page at `address`, closed with the test. Any console error fails the test, except that the browser
 * reports a request which the test means to be refused: `refusals` lists those statuses.
 */
export async function openPage(address, { refusals = [], ...options } = {}) {
  const browser = await chromium.launch({ executablePath: findProgram('chromium'), args: ['--disable-gpu'] });
  const errors = [];
  onTestFinished(async () => {
    await browser.close();
    expect(errors.filter((text) => !refusals.some((status) => text.includes(`status of ${status}`)))).toEqual(
      [],
    );
  });
  const context = await browser.newContext({
    viewport: { width: 1360, height: 900 },
    reducedMotion: 'reduce',
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  page.on(
    'console',
    (message) => message.type() === 'error' && errors.push(`${message.text()} ${message.location().url}`),
  );
  page.on('pageerror', (error) => errors.push(String(error)));
  await page.goto(address);
  return page;
}

/** Leaves the page first: while it lives, it would go on asking for its data under the new token. */
export async function signInAgain(page, origin, token) {
  await page.goto('about:blank');
  await page.goto(`${origin}/login?token=${token}`);
}

/** No serious or critical axe finding on the page as it stands. */
export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).options({ resultTypes: ['violations'] }).analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(
    serious.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    ),
  ).toEqual([]);
}

export async function expectNoSidewaysScroll(page) {
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

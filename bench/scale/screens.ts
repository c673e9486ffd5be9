import type { Page } from '@playwright/test';
import { TRIAGE_ROW } from '../../e2e/support/script-size';
import type { Probedeck } from '../../e2e/support/probedeck';

export interface FirstRows {
  ms: number;
  /** Whether the progress bar was up. It is not if the sync was whole by then. */
  partial: boolean;
}

export interface Scrolling {
  rows: number;
  longTasks: number[];
}

/** From the browser's first request until the home screen shows a failing container, with its verdict. */
export async function measureFirstRows(page: Page, { url }: Probedeck): Promise<FirstRows> {
  await page.goto(url, { waitUntil: 'commit' });
  const shown = await page.waitForFunction(
    (row) =>
      document.querySelector(row) && {
        ms: performance.now(),
        partial: document.querySelector('[role=progressbar]') !== null,
      },
    TRIAGE_ROW,
  );
  return (await shown.jsonValue()) as FirstRows;
}

/** Wheels down the table, jumps through it, types a search and clears it, filters and sorts. */
export async function measureScrolling(page: Page, { url }: Probedeck): Promise<Scrolling> {
  await page.goto(url.replace('/?', '/containers?'), { waitUntil: 'load' });
  const table = page.getByRole('group', { name: 'Containers' });
  const settled = async (): Promise<void> => {
    await page.waitForTimeout(400);
    await page.locator('tbody th a').first().waitFor();
  };
  await settled();
  const rows = Number(await page.locator('table').getAttribute('aria-rowcount')) - 1;
  // Found beforehand: Playwright's own search for a role would be a task of the page.
  const [scroller, search, health, restarts] = await Promise.all([
    table.elementHandle(),
    page.getByLabel('Search').elementHandle(),
    page.getByLabel('Health').elementHandle(),
    page.getByRole('button', { name: 'Restarts' }).elementHandle(),
  ]);
  await scroller?.hover();
  const longTasks = await page.evaluateHandle(() => {
    const durations: number[] = [];
    new PerformanceObserver((list) => durations.push(...list.getEntries().map(({ duration }) => duration))).observe({
      type: 'longtask',
    });
    return durations;
  });

  for (let turn = 0; turn < 100; turn++) await page.mouse.wheel(0, 240);
  for (const share of [0.25, 0.5, 1, 0]) {
    await scroller?.evaluate((element, to) => element.scrollTo({ top: to * element.scrollHeight }), share);
    await settled();
  }
  await search?.focus();
  await page.keyboard.type('service-12', { delay: 200 });
  await settled();
  await search?.fill('');
  await settled();
  await restarts?.click();
  await settled();
  await health?.selectOption('any');
  await settled();
  return { rows, longTasks: await longTasks.jsonValue() };
}

import { setTimeout } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import type { Churn } from './churn';
import { percentile } from './sampling';
import type { Subject } from './subject';
import { withViewers } from './viewers';

/** What two cores can carry beside the viewers: at twice this, they are never idle. */
export const UPDATES_A_SECOND = 50;
export const VIEWERS = 50;
const REPLACEMENTS_A_SECOND = 50;
const RESTARTS = 20;
/** On a machine that cannot carry the load, fewer restarts show that as well. */
const MAX_MS = 30_000;
const PATIENCE_MS = 180_000;
const SETTLE_MS = 3000;

/** What goes by the clock, however many look: heartbeats, discovery, watches anew, logs, and the right to a remedy. */
const ROUTINE = /^\/version$|^\/api\/v1$|^\/apis(\/[^/]+\/[^/]+)?$|[?&]watch=true|\/log\?|\/selfsubjectaccessreviews$/;

export interface Spread {
  medianMs: number;
  slowestMs: number;
}

export interface Live {
  /** From the write's sending. */
  inBareWatch: Spread;
  /** From then until Chromium has drawn the new count. */
  laterOnScreen: Spread;
  slowestProbeMs: number;
  updatesASecond: number;
  repliesASecond: number;
  addedRequests: number;
}

export interface Soak {
  replaced: number;
  earlyMb: number;
  lateMb: number;
}

function spreadOf(times: number[]): Spread {
  return { medianMs: percentile(times, 0.5), slowestMs: Math.max(...times) };
}

async function timeRestarts(
  page: Page,
  churn: Churn,
  signal: AbortSignal,
): Promise<Pick<Live, 'inBareWatch' | 'laterOnScreen'>> {
  const cell = await page.locator('tr[aria-rowindex="2"] td.text-right span').elementHandle();
  const shown: number[] = [];
  const heard: number[] = [];
  const deadline = Date.now() + MAX_MS;
  while (shown.length < RESTARTS && Date.now() < deadline) {
    // At any point of the server's own rhythm.
    await setTimeout(Math.random() * 1000, undefined, { signal });
    const before = await cell?.textContent();
    const { sentAt, heardAt } = await churn.restart();
    await page.waitForFunction(([element, text]) => element?.textContent !== text, [cell, before] as const, {
      timeout: PATIENCE_MS,
    });
    shown.push(performance.now() - (await heardAt));
    heard.push((await heardAt) - sentAt);
  }
  return { inBareWatch: spreadOf(heard), laterOnScreen: spreadOf(shown) };
}

/** Asks for readiness each second as a kubelet does, on a new connection, for as long as `work` takes. */
async function timeProbes(subject: Subject, work: Promise<unknown>): Promise<number[]> {
  const times: number[] = [];
  const over = work.then(() => true);
  do times.push(await subject.timeProbe());
  while (!(await Promise.race([over, setTimeout(1000, false)])));
  return times;
}

export async function measureLive(subject: Subject, page: Page, churn: Churn, signal: AbortSignal): Promise<Live> {
  await page.goto(subject.probedeck.url.replace('/?', '/containers?'));
  await page.getByRole('link', { name: 'service-0 / app' }).waitFor();
  const asked = subject.clusterRequests.length;
  return withViewers(subject, VIEWERS, async (replies) => {
    const startedAt = performance.now();
    const timing = setTimeout(SETTLE_MS).then(() => timeRestarts(page, churn, signal));
    const [times, updatesASecond, probes] = await Promise.all([
      timing,
      churn.updateDuring(UPDATES_A_SECOND, timing),
      timeProbes(subject, timing),
    ]);
    return {
      ...times,
      slowestProbeMs: Math.max(...probes),
      updatesASecond,
      repliesASecond: (1000 * replies()) / (performance.now() - startedAt),
      addedRequests: subject.clusterRequests.slice(asked).filter(({ url }) => !ROUTINE.test(url)).length,
    };
  });
}

/** The most memory in each half, since it rises and falls between collections. */
export async function measureSoak(subject: Subject, churn: Churn, seconds: number, signal: AbortSignal): Promise<Soak> {
  const samples: number[] = [];
  const sample = async (): Promise<void> => {
    while (samples.push(subject.memory('now')) <= seconds) await setTimeout(1000, 0, { signal });
  };
  const rate = await withViewers(subject, 10, () => churn.replaceDuring(REPLACEMENTS_A_SECOND, sample()));
  const half = Math.ceil(samples.length / 2);
  return {
    replaced: rate * seconds,
    earlyMb: Math.max(...samples.slice(0, half)),
    lateMb: Math.max(...samples.slice(half)),
  };
}

import { chromium, type Page } from '@playwright/test';
import type { Lab } from '../../lab/lab';
import { homeScriptKb } from '../../e2e/support/script-size';
import { Churn } from './churn';
import { measureFloor } from './floor';
import { LabClient } from './lab-client';
import { measureLive, measureSoak, type Live, type Soak } from './live';
import { measureK9s, measureKubectl, type Cost } from './peers';
import { measureReads, measureSync, type Read } from './reads';
import { measureFirstRows, measureScrolling, type FirstRows, type Scrolling } from './screens';
import { Subject } from './subject';

export const PARTS = ['floor', 'kubectl', 'k9s', 'first-rows', 'sync', 'reads', 'screens', 'live', 'soak'] as const;
export type Part = (typeof PARTS)[number];

export interface Results {
  pods: number;
  floor?: { ms: number; objects: number };
  kubectl?: Cost;
  k9s?: Cost;
  firstRows?: FirstRows;
  syncMs?: number;
  reads?: Record<Read, number>;
  scriptKb?: number;
  scrolling?: Scrolling;
  live?: Live;
  soak?: Soak;
  /** Over all that it was put through. */
  peakMb?: number;
}

export interface Plan {
  parts: Part[];
  soakSeconds: number;
  /** The path of Chromium. */
  browser: string;
  signal: AbortSignal;
}

async function withPage<Result>(
  { browser: executablePath }: Plan,
  work: (page: Page) => Promise<Result>,
): Promise<Result> {
  const args = ['--disable-gpu', '--disable-background-networking', '--disable-component-update'];
  const browser = await chromium.launch({ executablePath, args });
  try {
    return await work(await browser.newPage({ viewport: { width: 1440, height: 900 } }));
  } finally {
    await browser.close();
  }
}

/** One part at a time, so that none competes with another. */
export async function measure(lab: Lab, plan: Plan): Promise<Results> {
  const { parts, signal } = plan;
  const client = new LabClient(lab);
  const pods = await client.countPods();
  const churn = new Churn(client, pods);
  const results: Results = { pods };
  const part = async (name: Part, work: () => Promise<Partial<Results>>): Promise<void> => {
    if (!parts.includes(name)) return;
    signal.throwIfAborted();
    const figures = await work();
    console.error(
      `${pods} pods, ${name}: ${JSON.stringify(figures, (_, value: unknown) => (typeof value === 'number' ? Number(value.toFixed(1)) : value))}`,
    );
    Object.assign(results, figures);
  };

  await part('k9s', async () => ({ k9s: await measureK9s(lab, signal) }));
  await part('kubectl', async () => ({ kubectl: await measureKubectl(lab, signal) }));
  await part('first-rows', async () => ({
    firstRows: await withPage(plan, (page) => Subject.run(lab, ({ probedeck }) => measureFirstRows(page, probedeck))),
  }));
  await part('floor', async () => ({ floor: await measureFloor(client) }));
  if (!parts.some((name) => PARTS.indexOf(name) >= PARTS.indexOf('sync'))) return results;

  return Subject.run(lab, async (subject) => {
    const { probedeck } = subject;
    const syncMs = await measureSync(subject, signal);
    await part('sync', async () => ({ syncMs, peakMb: subject.memory('peak') }));
    await part('reads', async () => ({ reads: await measureReads(subject) }));
    await part('screens', async () => ({
      scriptKb: await withPage(plan, (page) => homeScriptKb(page, probedeck.url)),
      scrolling: await withPage(plan, (page) => measureScrolling(page, probedeck)),
    }));
    await part('live', async () => ({
      live: await withPage(plan, (page) => measureLive(subject, page, churn, signal)),
    }));
    await part('soak', async () => ({ soak: await measureSoak(subject, churn, plan.soakSeconds, signal) }));
    return { ...results, peakMb: subject.memory('peak') };
  });
}

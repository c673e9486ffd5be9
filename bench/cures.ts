// Treats every sick workload of the lab from a browser, and prints what came of each: npm run bench:cures
import { chromium } from '@playwright/test';
import type { Lab } from '../lab/lab';
import { CASES, treat, wentAsItShould, type Treatment } from '../e2e/support/cures';
import { Probedeck } from '../e2e/support/probedeck';
import type { ContainerPage } from '../lib/model/api/container';
import { provideBrowser } from '../scripts/browser';
import { runScript } from '../scripts/run-script';
import { markdownTable } from './markdown-table';
import { withLab } from './with-lab';

/** The containers that have a verdict and no fault. */
async function wronglyAccused(probedeck: Probedeck): Promise<string[]> {
  const { body } = await probedeck.api<ContainerPage>('containers?trouble=any');
  return body.containers
    .filter(
      ({ workload, name }) =>
        !CASES.some((sick) => sick.workload === workload.name && (sick.container ?? 'app') === name),
    )
    .map(({ workload, name }) => `${workload.name}/${name}`);
}

async function treatAll(lab: Lab, executablePath: string): Promise<{ treatments: Treatment[]; accused: string[] }> {
  await lab.applyScenarios();
  const browser = await chromium.launch({
    executablePath,
    args: ['--disable-background-networking', '--disable-component-update'],
  });
  const probedeck = new Probedeck();
  try {
    await probedeck.launch(['--kubeconfig', lab.kubeconfig()]);
    // The last to show its fault: by then all have.
    await probedeck.container('shop', 'sessions', { until: ({ verdict }) => verdict });
    const accused = await wronglyAccused(probedeck);
    const page = await browser.newPage();
    await page.goto(probedeck.url);
    const treatments = await treat(page, probedeck, CASES);
    return { treatments, accused: [...accused, ...(await wronglyAccused(probedeck))] };
  } finally {
    await Promise.all([browser.close(), probedeck.stop()]);
  }
}

await runScript(async (signal) => {
  const browser = await provideBrowser(signal);
  if (!browser) throw new Error('No browser was found; install Chromium, or set CHROMIUM_PATH.');
  const { treatments, accused } = await withLab(signal, (lab) => treatAll(lab, browser));
  const rows = treatments.map(({ workload, verdict, clicks, state }) => [workload, verdict, clicks.join('; '), state]);
  console.log(markdownTable(['Workload', 'Verdict', 'Clicks', 'Outcome'], rows));
  console.log(`\nHealthy containers accused: ${accused.join(', ') || 'none'}.`);
  return treatments.every(wentAsItShould) && accused.length === 0 ? 0 : 1;
});

import { expect as baseExpect, type Locator, type Page } from '@playwright/test';
import { CAUSE_LABELS, type Cause } from '../../lib/model/api/verdict';
import type { Probedeck } from './probedeck';

const PATIENCE_MS = 6 * 60_000;
const MAX_REMEDIES = 2;
const expect = baseExpect.configure({ timeout: PATIENCE_MS });

export interface Case {
  workload: string;
  container?: string;
  cause: Cause;
  outcome: 'Cured' | 'Worked around' | 'Not cured';
  /** What the user knows and the cluster does not tell. */
  path?: string;
  /** For one that no probe change cures: the probe whose timeout is raised all the same. */
  raise?: 'liveness' | 'readiness';
}

/** The lab's sick workloads, with what is truly wrong and how far a probe change can take each. */
export const CASES: Case[] = [
  { workload: 'catalog', cause: 'slow-start', outcome: 'Cured' },
  { workload: 'search', cause: 'slow-start', outcome: 'Cured' },
  { workload: 'ledger', cause: 'timeout', outcome: 'Cured' },
  { workload: 'checkout', cause: 'timeout', outcome: 'Cured' },
  { workload: 'agent', container: 'proxy', cause: 'timeout', outcome: 'Cured' },
  { workload: 'reports', cause: 'timeout', outcome: 'Cured' },
  { workload: 'pricing', cause: 'timeout', outcome: 'Cured' },
  { workload: 'cart', cause: 'wrong-port', outcome: 'Cured' },
  { workload: 'gateway', cause: 'tls-mismatch', outcome: 'Cured' },
  { workload: 'reviews', cause: 'wrong-path', outcome: 'Cured', path: '/healthz' },
  { workload: 'mailer', cause: 'exec-broken', outcome: 'Cured', path: '/healthz' },
  { workload: 'accounts', cause: 'auth-required', outcome: 'Worked around' },
  { workload: 'shipping', cause: 'grpc-unimplemented', outcome: 'Worked around' },
  { workload: 'sessions', cause: 'hang', outcome: 'Not cured', raise: 'liveness' },
  { workload: 'admin', cause: 'bound-to-localhost', outcome: 'Not cured', raise: 'liveness' },
  { workload: 'orders', cause: 'crash', outcome: 'Not cured', raise: 'liveness' },
  { workload: 'thumbnails', cause: 'oom', outcome: 'Not cured', raise: 'liveness' },
  { workload: 'currency', cause: 'app-unhealthy', outcome: 'Not cured', raise: 'readiness' },
];

export interface Treatment extends Case {
  /** As the screen showed it before anything was done. */
  verdict: string;
  clicks: string[];
  remedies: number;
  /** Every state that its changes were seen in. */
  states: Set<string>;
  state: string;
  finished: boolean;
}

async function open(page: Page, probedeck: Probedeck, { workload, container }: Case): Promise<void> {
  const { id } = await probedeck.container('shop', workload, { name: container, until: ({ verdict }) => verdict });
  await page.goto(`${probedeck.origin}/containers/${id}`);
}

async function untilApplied(page: Page): Promise<void> {
  const applied = page.getByText(/^Applied to /);
  const anyway = page.getByRole('button', { name: 'Apply anyway' });
  await expect(applied.or(anyway)).toBeVisible();
  if (await anyway.isVisible()) await anyway.click();
  await expect(applied).toBeVisible();
}

function remedyButton(page: Page): Locator {
  return page
    .getByRole('region', { name: 'Verdict' })
    .getByRole('button')
    .filter({ hasNotText: /Copy|CPU|memory/ });
}

async function pressRemedy(page: Page, treatment: Treatment): Promise<void> {
  treatment.clicks.push(await remedyButton(page).innerText());
  treatment.remedies++;
  await remedyButton(page).click();
  await untilApplied(page);
}

async function begin(page: Page, probedeck: Probedeck, sick: Case): Promise<Treatment> {
  await open(page, probedeck, sick);
  const headline = page.getByRole('region', { name: 'Verdict' }).getByRole('paragraph').first();
  await expect(headline).toContainText(CAUSE_LABELS[sick.cause]);
  const verdict = await headline.innerText();
  const treatment: Treatment = {
    ...sick,
    verdict,
    clicks: [],
    remedies: 0,
    states: new Set(),
    state: '',
    finished: false,
  };
  if (sick.path) {
    await page.getByLabel('Path').fill(sick.path);
    await page.getByRole('button', { name: 'Test this endpoint' }).click();
    await expect(page.getByRole('listitem', { name: /^Test of/ })).toContainText('Passes');
    treatment.clicks.push(`Test ${sick.path}`);
  }
  if (sick.raise) {
    await expect(remedyButton(page)).toHaveCount(0);
    await page.getByRole('button', { name: `Edit ${sick.raise} probe` }).click();
    await page.getByLabel('Timeout (s)').fill('5');
    await page.getByRole('button', { name: 'Apply', exact: true }).click();
    await untilApplied(page);
    treatment.clicks.push('None offered; timeout 5 s set by hand');
  } else {
    await pressRemedy(page, treatment);
  }
  return treatment;
}

/** Reads its latest change off the Changes screen, and takes the step that the screen offers. */
async function attend(page: Page, probedeck: Probedeck, treatment: Treatment): Promise<void> {
  const change = page.getByRole('listitem', { name: `Change on ${treatment.workload}` }).first();
  const state = (await change.innerText()).split('\n')[0] ?? '';
  treatment.states.add((treatment.state = state));
  const deletion = change.getByRole('button', { name: /^Delete pod/ });
  if (await deletion.isVisible()) {
    await deletion.click();
    await page.getByRole('alertdialog').getByRole('button', { name: 'Delete the pod' }).click();
    await expect(deletion).toBeHidden();
    treatment.clicks.push('Delete the stuck pod');
  } else if (state === 'Not cured' && !treatment.raise && treatment.remedies < MAX_REMEDIES) {
    await open(page, probedeck, treatment);
    await pressRemedy(page, treatment);
    await page.goto(`${probedeck.origin}/changes`);
  } else if (['Cured', 'Worked around', 'Not cured', 'Settled'].includes(state)) {
    treatment.finished = true;
  }
}

/** Treats each workload from the browser, as a user would, and follows all of them to their outcomes. */
export async function treat(page: Page, probedeck: Probedeck, cases: Case[]): Promise<Treatment[]> {
  const treatments: Treatment[] = [];
  for (const sick of cases) treatments.push(await begin(page, probedeck, sick));
  await page.goto(`${probedeck.origin}/changes`);
  await expect
    .poll(
      async () => {
        for (const treatment of treatments) await attend(page, probedeck, treatment);
        return treatments.filter(({ finished }) => !finished).map(({ workload, state }) => `${workload}: ${state}`);
      },
      { timeout: PATIENCE_MS, intervals: [1000] },
    )
    .toEqual([]);
  return treatments;
}

export function wentAsItShould({ state, states, outcome }: Treatment): boolean {
  return state === outcome && (outcome === 'Cured' || !(states.has('Cured') || states.has('Settled')));
}

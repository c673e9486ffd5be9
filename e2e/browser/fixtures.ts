import AxeBuilder from '@axe-core/playwright';
import { test as base, expect, type Locator, type Page, type Request } from '@playwright/test';
import { read } from '../support/manifests';
import { Probedeck, type StartOptions } from '../support/probedeck';
import { lab } from './lab-setup';

export { expect, lab };

export const test = base.extend<{
  launch(flags: string[], options?: StartOptions): Promise<Probedeck>;
  probedeck: Probedeck;
}>({
  /** Starts a server and opens the address that it prints. Any page error, or request to elsewhere, fails the test. */
  launch: async ({ page }, use) => {
    const started: Probedeck[] = [];
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    page.on('request', (request) => request.url().startsWith('http://127.0.0.1:') || faults.push(request.url()));
    await use(async (flags, options) => {
      const probedeck = await Probedeck.start(flags, options);
      started.push(probedeck);
      await page.goto(probedeck.url);
      return probedeck;
    });
    await Promise.all(started.map((probedeck) => probedeck.stop()));
    expect(faults).toEqual([]);
  },
  probedeck: async ({ launch }, use) => use(await launch(['--kubeconfig', lab.kubeconfig()])),
});

export function troubleRow(page: Page, name: string): Locator {
  return page.getByRole('list', { name: 'Failing containers' }).getByRole('listitem', { name, exact: true });
}

export function toast(page: Page, text: string): Locator {
  return page
    .getByRole('region', { name: /Notifications/ })
    .getByRole('listitem')
    .filter({ hasText: text });
}

export async function goTo(page: Page, screen: 'Triage' | 'Containers' | 'Audit' | 'Tune' | 'Changes'): Promise<void> {
  await page.getByRole('navigation').getByRole('link', { name: screen }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(screen);
}

/** `name` is "workload / container". */
export async function openContainer(page: Page, name: string): Promise<void> {
  await goTo(page, 'Containers');
  await page.getByRole('searchbox').fill(name.replace(' / ', '/'));
  await page.getByRole('link', { name, exact: true }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(name);
}

export async function openEditor(page: Page, button: string): Promise<Locator> {
  await page.getByRole('button', { name: button }).click();
  return page.getByRole('dialog', { name: button });
}

/** Holds back the matching requests to `url` until the returned function is called. */
export async function hold(
  page: Page,
  url: string | RegExp,
  matches: (request: Request) => boolean = () => true,
): Promise<() => void> {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(url, async (route) => {
    if (matches(route.request())) await released;
    await route.fallback();
  });
  return release;
}

/** As kubectl sees it. */
export async function podSpecOf(namespace: string, workload: string) {
  return (await read(lab, namespace, workload)).spec.template.spec;
}

/** Contrast is checked in both themes; nothing else differs between them. */
export async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    // Its other mode is for frames, of which there are none, and opens a second tab for each run.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
    if (colorScheme === 'dark') axe.withRules(['color-contrast', 'link-in-text-block']);
    const { violations } = await axe.analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`))).toEqual([]);
  }
}

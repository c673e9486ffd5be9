import { mkdirSync, writeFileSync } from 'node:fs';
import { deadContext, kubeconfigOf, labContext } from '../support/contexts';
import { app, apply, HTTP_PROBE, workload } from '../support/manifests';
import { expect, expectAccessible, goTo, lab, openEditor, podSpecOf, test, toast } from './fixtures';

test('two tabs show two contexts, and All clusters shows both beside a dead one', async ({ page, launch }, info) => {
  const containers = [app({ livenessProbe: HTTP_PROBE })];
  await apply(lab, 'guarded', [workload('Deployment', 'vault', { containers, spec: { replicas: 0 } })]);
  const [kubeconfig, config] = [info.outputPath('kubeconfig'), info.outputPath('config')];
  mkdirSync(info.outputDir, { recursive: true });
  writeFileSync(kubeconfig, kubeconfigOf({ dev: labContext(lab), prod: labContext(lab), dead: await deadContext() }));
  const contexts = {
    dev: { protected: false, namespaces: ['shop'] },
    prod: { protected: true, namespaces: ['guarded'] },
  };
  writeFileSync(config, JSON.stringify({ contexts }));
  const { origin } = await launch(['--kubeconfig', kubeconfig, '--config', config]);
  await expect(page).toHaveURL(`${origin}/?context=dev`);

  await page.getByRole('link', { name: 'All clusters' }).click();
  for (const name of ['dead', 'prod']) await page.getByRole('checkbox', { name }).check();
  await expect(page).toHaveURL(`${origin}/clusters?context=dev&show=dev&show=dead&show=prod`);
  await expect(page.getByRole('region', { name: 'dead' }).getByRole('alert')).toContainText('keeps retrying');
  await expect(page.getByRole('checkbox', { name: 'dead' })).toHaveAccessibleName('dead Not connected');
  await expect(page.getByRole('checkbox', { name: 'dev' })).toHaveAccessibleName(/^dev \d+ failing$/);
  await expect(page.getByRole('region', { name: 'prod' })).toContainText(/Protected.*Nothing is restarting/);

  // A click that comes before the address names its context. The router's first entry tells that the page is awake.
  const hasty = await page.context().newPage();
  await hasty.addInitScript(() => {
    const click = () => document.querySelector<HTMLElement>('nav a[href^="/changes"]')?.click();
    navigation.addEventListener('currententrychange', () => queueMicrotask(click), { once: true });
  });
  await hasty.goto(origin);
  await expect(hasty).toHaveURL(`${origin}/changes?context=dev`);
  await hasty.close();

  const other = await page.context().newPage();
  await other.goto(`${origin}/audit?context=prdo`);
  await expect(other.getByRole('main')).toContainText('This server offers no context "prdo"');
  await other.getByRole('button', { name: 'Switch context' }).click();
  await other.getByRole('option', { name: 'prod' }).click();
  await expect(other).toHaveTitle('prod · Audit · Probedeck');
  await expect(other.getByRole('banner')).toContainText('Protected');

  await other.keyboard.press('Control+k');
  await other.getByRole('combobox', { name: /Go to/ }).fill('vault');
  await expect(other.getByRole('option', { name: 'vault / app', selected: true })).toBeVisible();
  await expectAccessible(other);
  await other.keyboard.press('Enter');
  const editor = await openEditor(other, 'Edit liveness probe');
  await editor.getByLabel('Timeout').fill('2');
  await editor.getByRole('button', { name: 'Apply' }).click();
  const question = other.getByRole('alertdialog');
  await expect(question).toContainText(/Liveness timeout 3 s → 2 s.*Replaces no pod.*The context "prod" is protected/);
  await question.getByRole('button', { name: 'Apply anyway' }).click();
  await expect(toast(other, 'Applied to vault, on prod')).toBeVisible();
  expect((await podSpecOf('guarded', 'deployment/vault')).containers[0].livenessProbe.timeoutSeconds).toBe(2);

  await goTo(other, 'Containers');
  await other.getByRole('searchbox').fill('vault');
  await expect(other).toHaveURL(`${origin}/containers?context=prod&q=vault`);
  await other.goto(page.url().replace('context=dev', 'context=prod'));
  await other.getByRole('region', { name: 'dev' }).getByRole('link', { name: 'orders / app' }).click();
  await expect(other).toHaveTitle('dev · Container · Probedeck');
  await expect(other.getByRole('heading', { level: 1 })).toHaveText('orders / app');

  await expect(page.getByRole('banner')).toContainText('dev as admin');
  await expect(page.getByRole('region', { name: 'dev' })).toContainText('orders / app');
  await expectAccessible(page);
  for (const name of ['dev', 'dead', 'prod']) await page.getByRole('checkbox', { name }).uncheck();
  await expect(page.getByRole('main')).toContainText('Choose the contexts to watch');
});

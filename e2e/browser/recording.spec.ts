import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { workload } from '../support/manifests';
import { expect, expectAccessible, goTo, test, troubleRow } from './fixtures';

// These need no lab.

const RECORDING = fileURLToPath(new URL('../../fixtures/dumps/scenarios.json', import.meta.url));

test('the recording opens read-only, and says what it is', async ({ page, launch }) => {
  const probedeck = await launch(['--demo']);
  expect(page.url()).toBe(`${probedeck.origin}/`);
  await expect(page.getByRole('banner')).toContainText('Recording of the practice cluster');
  await expect(page.getByRole('status', { name: 'Connection' })).toHaveText('Snapshot');
  const button = troubleRow(page, 'checkout / app').getByRole('button', { name: /Raise timeout/ });
  await expect(button).toHaveAccessibleDescription(/nothing can be changed/);
  await expect(button).toBeDisabled();

  await goTo(page, 'Changes');
  await expect(page.getByRole('main')).toContainText('No changes yet');
  await expectAccessible(page);
  await page.goto(`${probedeck.origin}/containers/unknown`);
  await expect(page.getByRole('main')).toContainText('Container not found');
  await page.context().clearCookies();
  await page.reload();
  await expect(page.getByRole('heading')).toHaveText('Open the address that Probedeck printed');
  await expectAccessible(page);
});

test('search, filters and sort live in the URL', async ({ page, launch }) => {
  await launch(['-f', RECORDING]);
  await goTo(page, 'Containers');
  const names = page.getByRole('rowheader').getByRole('link');
  await page.getByLabel('Handler').selectOption('gRPC');
  await expect(names).toHaveText(['currency / app', 'shipping / app']);
  await page.getByRole('button', { name: 'Restarts' }).click();
  await expect(page).toHaveURL(/handler=grpc&sort=restarts/);
  await page.reload();
  await expect(names).toHaveText(['shipping / app', 'currency / app']);
  await expectAccessible(page);

  await page.keyboard.press('/');
  await page.keyboard.type('nothing-like-it');
  await expect(page.getByRole('main')).toContainText('0 of 21 containers');
  await page.getByRole('button', { name: 'Show all 21 containers' }).click();
  await expect(page).toHaveURL(/containers\?sort=restarts$/);
});

test('a long table draws only the rows in view', async ({ page, launch }) => {
  const items = Array.from({ length: 3000 }, (_, index) =>
    workload('Deployment', `service-${String(index).padStart(4, '0')}`),
  );
  const file = test.info().outputPath('fleet.json');
  writeFileSync(file, JSON.stringify({ kind: 'List', items }));
  await launch(['-f', file]);
  await goTo(page, 'Containers');
  await expect(page.getByRole('link', { name: 'service-0000 / app' })).toBeVisible();
  await page.getByRole('group', { name: 'Containers' }).evaluate((table) => table.scrollTo(0, table.scrollHeight));
  await expect(page.getByRole('link', { name: 'service-2999 / app' })).toBeInViewport();
  expect(await page.getByRole('row').count()).toBeLessThan(50);
  await expect(page.getByRole('columnheader')).toHaveText([/^Container/, /^Startup/, /^Liveness/, /^Readiness/]);

  await page.getByRole('link', { name: 'service-2999 / app' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('service-2999 / app');
  await page.goBack();
  await expect(page.getByRole('link', { name: 'service-2999 / app' })).toBeInViewport();
  await goTo(page, 'Tune');
  await expect(page.getByRole('heading', { name: 'Nothing runs in these files' })).toBeVisible();
});

test('at 1280 px, the table shows every column, and the whole of a long name', async ({ page, launch }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await launch(['--demo']);
  await goTo(page, 'Containers');
  await expect(page.getByRole('columnheader', { name: 'Problem and fix' })).toBeInViewport({ ratio: 1 });
  const hidden = await page.getByRole('link', { name: 'checkout / app' }).evaluate((link) => {
    link.textContent = 'argocd-redis-ha-haproxy / haproxy-metrics';
    return [link.scrollWidth - link.clientWidth, link.scrollHeight - link.clientHeight];
  });
  expect(Math.max(...hidden)).toBeLessThanOrEqual(1);
});

test('no screen is wider than a phone', async ({ page, launch }) => {
  await page.setViewportSize({ width: 375, height: 740 });
  await launch(['--demo']);
  const overflow = () => page.getByRole('main').evaluate((main) => main.scrollWidth - window.innerWidth);
  await expect(troubleRow(page, 'checkout / app')).toBeVisible();
  expect(await overflow()).toBeLessThanOrEqual(0);
  await goTo(page, 'Tune');
  await expect(page.getByRole('list', { name: 'Probed containers' })).toBeVisible();
  expect(await overflow()).toBeLessThanOrEqual(0);
  await goTo(page, 'Containers');
  await expect(page.getByRole('link', { name: 'checkout / app' })).toBeVisible();
  expect(await overflow()).toBeLessThanOrEqual(0);
  await goTo(page, 'Audit');
  await expect(page.getByRole('group', { name: 'Coverage by namespace' })).toBeVisible();
  expect(await overflow()).toBeLessThanOrEqual(0);
  await page.goBack();
  await page.getByRole('link', { name: 'checkout / app' }).click();
  await expect(page.getByRole('region', { name: 'Events' })).toBeVisible();
  expect(await overflow()).toBeLessThanOrEqual(0);
});

import { readFileSync, writeFileSync } from 'node:fs';
import { checkResource, groupResource, healing } from '../../fixtures/health-checks';
import { expect, expectAccessible, goTo, hold, openEditor, test, toast } from './fixtures';

// This needs no lab.

test("a group's initial delay is edited in its file, and undone", async ({ page, launch }) => {
  const withDelay = (seconds: number) =>
    checkResource('check_interval_sec = 30\n  tcp_health_check {}') + groupResource(healing(seconds));
  const file = test.info().outputPath('main.tf');
  writeFileSync(file, withDelay(30));
  await launch(['-f', file]);
  await goTo(page, 'Containers');
  await page.getByRole('link', { name: 'instance_group_manager.web' }).click();

  const editor = await openEditor(page, 'Edit health check');
  await editor.getByLabel('Initial delay').fill('90');
  await expect(editor.getByRole('group', { name: 'Diff' })).toContainText('+ initialDelaySec: 90');
  await expect(editor.getByRole('list', { name: 'Audit findings' })).toContainText('Clears gce-short-initial-delay');
  await expect(editor).toContainText('After: the VM is recreated after 90 s to 2 min 30 s');
  await expectAccessible(page);
  await editor.getByRole('button', { name: 'Apply' }).click();
  await expect(toast(page, 'Initial delay 30 s → 90 s')).toBeVisible();
  expect(readFileSync(file, 'utf8')).toBe(withDelay(90));

  await goTo(page, 'Changes');
  await page.getByRole('main').getByRole('button', { name: 'Undo' }).click();
  await expect(toast(page, 'settings are restored')).toBeVisible();
  expect(readFileSync(file, 'utf8')).toBe(withDelay(30));

  await goTo(page, 'Audit');
  await page.getByRole('button', { name: 'Initial delay 30 s → 5 min' }).click();
  await expect(editor.getByLabel('Initial delay')).toHaveValue('300');
});

test('Audit gives no totals until the health checks are there too', async ({ page, launch }) => {
  const file = test.info().outputPath('main.tf');
  writeFileSync(file, checkResource('tcp_health_check {}') + groupResource(healing(30)));
  const release = await hold(page, '**/api/health-checks*');
  await launch(['-f', file]);
  const audit = page.waitForResponse('**/api/audit*');
  await goTo(page, 'Audit');
  await (await audit).finished();
  // By the time that a frame is drawn after this task, React has rendered that response.
  await page.evaluate(() => new Promise((drawn) => setTimeout(() => requestAnimationFrame(drawn))));
  await expect(page.getByText('Probe settings that could cause failures.')).toBeVisible();
  await expect(page.getByText('No findings')).toBeHidden();
  release();
  await expect(page.getByText(/ in 1 health check\.$/)).toBeVisible();
});

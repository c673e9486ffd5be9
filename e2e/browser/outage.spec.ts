import { apply, workload } from '../support/manifests';
import { expect, expectAccessible, goTo, lab, test } from './fixtures';

test.afterEach(() => lab.online());

test('rides out an outage with a stale banner, and catches up without a reload', async ({ page, probedeck }) => {
  const connection = page.getByRole('status', { name: 'Connection' });
  const banner = page.getByRole('banner').getByRole('alert');
  await goTo(page, 'Containers');
  await expect(connection).toHaveText('Live');

  await lab.offline();
  await expect(banner).toContainText(/This page is out of date.*Cannot reach the cluster "lab"/);
  await expect(connection).toHaveText('Stale');
  await expect(page.getByRole('link', { name: 'checkout / app' })).toBeVisible();
  await expectAccessible(page);

  await lab.online();
  await apply(lab, 'outage', [workload('Deployment', 'arrival', { spec: { replicas: 0 } })]);
  await expect(page.getByRole('link', { name: 'arrival / app' })).toBeVisible();
  await expect(banner).toBeHidden();
  await expect(connection).toHaveText('Live');
  expect(probedeck.output).not.toMatch(/\n\s+at /);
});

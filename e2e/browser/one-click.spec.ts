import { read } from '../support/manifests';
import { expect, expectAccessible, goTo, lab, podSpecOf, test, toast, troubleRow } from './fixtures';

test('one click ends a timeout loop, and Undo puts the probe back exactly', async ({ page, probedeck }) => {
  const original = await podSpecOf('shop', 'deployment/checkout');
  const row = troubleRow(page, 'checkout / app');
  await expect(row).toContainText(/killed by the liveness probe/i);
  await expect(row).toContainText('A hung container is restarted after 9 to 12 s, instead of 7 to 10 s.');
  await expectAccessible(page);

  await row.getByRole('button', { name: 'Raise timeout 1 s → 3 s' }).click();
  await expect(toast(page, 'Applied to checkout').getByRole('button', { name: 'Undo' })).toBeVisible();
  const [container] = original.containers;
  expect(await podSpecOf('shop', 'deployment/checkout')).toEqual({
    ...original,
    containers: [{ ...container, livenessProbe: { ...container.livenessProbe, timeoutSeconds: 3 } }],
  });
  await expect(row).toBeHidden();

  // The change is followed, and can be undone, across a restart of the server.
  await probedeck.halt('SIGKILL');
  await expect(page.getByRole('banner').getByRole('alert')).toContainText('Probedeck is not responding');
  await probedeck.launch(['--kubeconfig', lab.kubeconfig()]);
  await page.goto(probedeck.url);
  await goTo(page, 'Changes');
  const change = page.getByRole('listitem', { name: 'Change on checkout' });
  await expect(change).toContainText('Liveness timeout 1 s → 3 s');
  await expect(change).toContainText('by admin');
  await expect(change.getByText('Cured', { exact: true })).toBeVisible({ timeout: 180_000 });

  // The kubelet's own word for it: by now the old pod would have been killed four times.
  const { items: pods } = await read(lab, 'shop', 'pods', '-l', 'app=checkout');
  expect(pods).toMatchObject([{ status: { containerStatuses: [{ ready: true, restartCount: 0 }] } }]);
  expect(Date.now() - Date.parse(pods[0].status.containerStatuses[0].state.running.startedAt)).toBeGreaterThan(45_000);

  await change.getByText('diff').click();
  await expect(change.getByRole('group', { name: 'Diff' })).toContainText('+ timeoutSeconds: 3');
  await expectAccessible(page);
  await change.getByRole('button', { name: 'Undo' }).click();
  await expect(change.getByText('Undone', { exact: true })).toBeVisible();
  expect(await podSpecOf('shop', 'deployment/checkout')).toEqual(original);
  await goTo(page, 'Triage');
  await expect(row).toBeVisible();
});

test("the table's button fixes a sidecar, and the toast undoes it", async ({ page, probedeck }) => {
  const original = await podSpecOf('shop', 'daemonset/agent');
  await page.goto(`${probedeck.origin}/containers?q=agent`);
  await page
    .getByRole('row', { name: 'agent / proxy' })
    .getByRole('button', { name: 'Raise timeout 1 s → 3 s' })
    .dblclick();
  const applied = toast(page, 'Applied to agent');
  await expect(applied).toBeVisible();
  expect((await podSpecOf('shop', 'daemonset/agent')).initContainers[0].livenessProbe.timeoutSeconds).toBe(3);
  expect((await probedeck.api('changes')).body.changes).toHaveLength(1);

  await applied.getByRole('button', { name: 'Undo' }).click();
  await expect(toast(page, 'Undone on agent')).toBeVisible();
  expect(await podSpecOf('shop', 'daemonset/agent')).toEqual(original);
});

test('a hang, an OOM kill and a crash are named, and get no timeout button', async ({ page, launch }) => {
  await launch(['--kubeconfig', lab.kubeconfig()]);
  for (const [name, cause] of [
    ['sessions / app', 'Hang'],
    ['thumbnails / app', 'Out of memory'],
    ['orders / app', 'App exit'],
  ]) {
    await expect(troubleRow(page, name)).toContainText(cause);
    await expect(troubleRow(page, name).getByRole('button', { name: /timeout/ })).toHaveCount(0);
  }
  await expect(troubleRow(page, 'storefront / app')).toHaveCount(0);

  await troubleRow(page, 'orders / app').getByRole('link', { name: 'orders / app' }).click();
  await expect(page.getByRole('region', { name: 'Previous log' })).toContainText('DATABASE_URL is not set');
  await expect(page.getByRole('list', { name: 'Owner chain' })).toContainText(/Deployment orders.*ReplicaSet orders-/);
  await expect(page.getByRole('region', { name: 'Events' })).toContainText('connection refused');
  await expectAccessible(page);
});

import { app, apply, HTTP_PROBE, readerRole, workload } from '../support/manifests';
import { expect, expectAccessible, goTo, lab, podSpecOf, test, toast, troubleRow } from './fixtures';

const NAMESPACE = 'memory';
const FLAGS = ['--kubeconfig', lab.kubeconfig(), '-n', NAMESPACE];
const limited = (name, memory, env) =>
  workload('Deployment', name, {
    containers: [app({ env, livenessProbe: HTTP_PROBE, resources: { limits: { memory } } })],
  });

test.beforeAll(() =>
  apply(lab, NAMESPACE, [
    limited('hungry', '72Mi', { HOLD_MB: '75' }),
    limited('leaking', '64Mi', { LEAK_MB_PER_S: '6' }),
    {
      apiVersion: 'v1',
      kind: 'LimitRange',
      metadata: { name: 'sizes' },
      spec: { limits: [{ type: 'Container', max: { memory: '128Mi' } }] },
    },
    ...readerRole('viewer'),
  ]),
);
test.afterAll(() => lab.kubectl(['delete', 'namespace', NAMESPACE, '--wait=false']));

test('more memory cures a container that needs a little more, and only delays a leak', async ({ page, launch }) => {
  const raise = (name) => troubleRow(page, `${name} / app`).getByRole('button', { name: /Raise memory limit/ });
  const original = await podSpecOf(NAMESPACE, 'deployment/hungry');

  await launch(['--kubeconfig', lab.kubeconfig('viewer'), '-n', NAMESPACE]);
  await expect(raise('hungry')).toHaveAccessibleDescription('viewer may not patch deployments in memory.');
  await expect(raise('hungry')).toBeDisabled();

  const probedeck = await launch(FLAGS);
  await expect(raise('hungry')).toHaveText('Raise memory limit to 144Mi');
  await expectAccessible(page);
  await raise('hungry').click();
  await toast(page, 'LimitRange sizes would reject').getByRole('button', { name: 'Use 128Mi' }).click();
  await expect(toast(page, 'Applied to hungry')).toBeVisible();
  await raise('leaking').click();
  await expect(toast(page, 'Applied to leaking')).toBeVisible();

  await probedeck.halt('SIGKILL');
  await probedeck.launch(FLAGS);
  await page.goto(probedeck.url);
  await goTo(page, 'Changes');
  const [hungry, leaking] = ['hungry', 'leaking'].map((name) =>
    page.getByRole('listitem', { name: `Change on ${name}` }),
  );
  await expect(leaking).toContainText('More memory only delayed the OOM kill');
  await expect(hungry.getByText('Cured', { exact: true })).toBeVisible({ timeout: 180_000 });
  await expect(leaking.getByText('Not cured', { exact: true })).toBeVisible();

  await hungry.getByText('diff').click();
  await expect(hungry.getByRole('group', { name: 'Diff' })).toContainText('+ memory: 128Mi');
  for (const change of [hungry, leaking]) {
    await change.getByRole('button', { name: 'Undo' }).click();
    await expect(change.getByText('Undone', { exact: true })).toBeVisible();
  }
  expect(await podSpecOf(NAMESPACE, 'deployment/hungry')).toEqual(original);

  // Back at its old limit, the leak is still known.
  await goTo(page, 'Triage');
  await expect(raise('hungry')).toBeVisible();
  await expect(troubleRow(page, 'leaking / app')).toContainText(/limit of 64Mi.*probably has a memory leak/);
  await expect(raise('leaking')).toHaveCount(0);
});

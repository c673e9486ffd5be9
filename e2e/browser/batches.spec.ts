import { app, apply, workload } from '../support/manifests';
import { expect, expectAccessible, goTo, lab, podSpecOf, test } from './fixtures';

const NAMESPACE = 'halted';
const service = (name: string, seconds: string) => {
  const livenessProbe = { exec: { command: ['sleep', seconds] }, periodSeconds: 2, timeoutSeconds: 30 };
  return workload('Deployment', name, { containers: [app({ command: ['sleep', '3600'], livenessProbe })] });
};
const timeoutOf = async (name: string) =>
  (await podSpecOf(NAMESPACE, `deployment/${name}`)).containers[0].livenessProbe.timeoutSeconds;

test.beforeAll(() => apply(lab, NAMESPACE, [service('a-slow', '5'), service('b-quick', '0')]));
test.afterAll(() => lab.kubectl(['delete', 'namespace', NAMESPACE, '--wait=false']));

test('a batch halts at the workload that it breaks, and goes on only when that is accepted', async ({
  page,
  launch,
}) => {
  const probedeck = await launch(['--kubeconfig', lab.kubeconfig(), '-n', NAMESPACE]);
  for (const name of ['a-slow', 'b-quick'])
    await probedeck.container(NAMESPACE, name, { until: ({ pods }) => pods.ready === 1 });
  await goTo(page, 'Containers');
  await page.getByRole('checkbox', { name: 'Select all that match' }).click();
  await page.getByRole('button', { name: 'Set a field' }).click();
  await page.getByRole('dialog').getByLabel('Value (s)').fill('3');
  await page.getByRole('button', { name: 'Apply to 2 workloads' }).click();

  const progress = page.getByRole('region', { name: 'Progress', exact: true });
  await expect(progress).toContainText(/^HaltedDeployment a-slow in halted got worse\./);
  await expect(page.getByRole('list', { name: 'Needs attention' })).toContainText('a-slow');
  const unsent = page.getByRole('list', { name: 'Not applied' });
  await expect(unsent).toContainText('Not appliedb-quick');
  await expect(page.getByRole('button', { name: 'Make it permanent' })).toHaveCount(0);
  await expectAccessible(page);

  const question = page.getByRole('alertdialog', { name: 'Resume this batch?' });
  await page.getByRole('button', { name: 'Resume' }).click();
  await expect(question).toContainText('a-slow in halted got worse');
  await question.getByRole('button', { name: 'Cancel' }).click();
  await expect(progress).toContainText('Halted');
  expect(await timeoutOf('b-quick')).toBe(30);

  await page.getByRole('button', { name: 'Resume' }).click();
  await question.getByRole('button', { name: 'Resume anyway' }).click();
  await expect(page.getByText('resumed by admin')).toBeVisible();
  await expect(unsent).toBeHidden();
  await expect.poll(() => timeoutOf('b-quick')).toBe(3);
  await expect(progress).toContainText('Running');
});

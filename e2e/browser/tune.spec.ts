import { app, apply, HTTP_PROBE, workload } from '../support/manifests';
import { expect, expectAccessible, goTo, lab, openEditor, podSpecOf, test } from './fixtures';

const NAMESPACE = `tune-${process.env.TEST_WORKER_INDEX}`;
const RAISE = /^Liveness timeout 3 s → [5-7] s/;
const service = (name: string, DELAY_MS: string) =>
  workload('Deployment', name, { containers: [app({ env: { DELAY_MS }, livenessProbe: HTTP_PROBE })] });
const rowOf = (page, name: string) => page.getByRole('listitem', { name: `${name} / app`, exact: true });
const timeoutOf = async (name: string) =>
  (await podSpecOf(NAMESPACE, `deployment/${name}`)).containers[0].livenessProbe.timeoutSeconds;

test.beforeAll(() => apply(lab, NAMESPACE, [service('quotes', '2200'), service('rates', '0')]));
test.afterAll(() => lab.kubectl(['delete', '-n', NAMESPACE, 'deployments', '--all', '--wait=false']));

test('a container with no evidence is measured on request, until that is stopped', async ({ page, probedeck }) => {
  await probedeck.container(NAMESPACE, 'rates', { until: ({ pods }) => pods.ready === 1 });
  await page.goto(`${probedeck.origin}/tune?namespace=${NAMESPACE}&q=rates`);
  const row = rowOf(page, 'rates');
  await expect(row).toContainText('No response has been timed');
  await row.getByRole('button', { name: 'Measure' }).click();
  await expect(row).toContainText(/Measuring: [1-9]\d* of 20 attempts/);
  await row.getByRole('button', { name: 'Stop' }).click();
  await expect(row.getByRole('progressbar')).toBeHidden();
  await expect(row).toContainText(/Based on \d+ response/);
});

test('a slow service is found, guarded in the editor, and tuned in a batch that settles', async ({ page, launch }) => {
  await launch(['--kubeconfig', lab.kubeconfig(), '--kubelet-metrics']);
  await goTo(page, 'Tune');
  await page.getByLabel('Namespace').selectOption(NAMESPACE);
  const row = rowOf(page, 'quotes');
  await expect(row.getByRole('button', { name: RAISE })).toBeEnabled();
  await expect(row).toContainText(/Slow response tight2\.\d s timeout 3 s/);
  await expectAccessible(page);
  await page.getByRole('button', { name: /^1 Tight/ }).click();
  await expect(page).toHaveURL(/risk=tight/);
  await expect(page.getByText(`1 of 2 probed containers in ${NAMESPACE}`)).toBeVisible();

  await row.getByRole('link').click();
  const headroom = page.getByRole('region', { name: 'Headroom' });
  await expect(headroom.getByRole('figure', { name: 'Response time' })).toContainText('timeout 3 s');
  await expect(page.getByRole('region', { name: 'Audit' })).toContainText('Its fix is the recommendation above.');
  await expectAccessible(page);

  const editor = await openEditor(page, 'Edit liveness probe');
  await editor.getByLabel('Timeout (s)').fill('2');
  await expect(editor.getByRole('alert')).toContainText('the container would keep restarting');
  await editor.getByRole('button', { name: 'Apply' }).click();
  const question = page.getByRole('alertdialog');
  await expect(question).toContainText('took longer than the liveness timeout of 2 s');
  await question.getByRole('button', { name: 'Cancel' }).click();
  await expect(editor).not.toContainText('sooner');
  await editor.getByRole('button', { name: 'Use these values' }).click();
  await expect(editor.getByLabel('Timeout (s)')).toHaveValue(/^[5-7]$/);
  await expect(editor).toContainText(/there would have been none\. A real hang is caught \d+ s later/);
  await editor.getByRole('button', { name: 'Cancel' }).click();
  expect(await timeoutOf('quotes')).toBe(3);

  await page.goBack();
  await page.getByRole('checkbox', { name: 'Select all that match' }).click();
  await page.getByRole('button', { name: 'Preview the recommendations' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Apply', exact: true }).click();
  await expect(page.getByRole('region', { name: 'Progress', exact: true })).toContainText('1 settled', {
    timeout: 180_000,
  });
  expect(await timeoutOf('quotes')).toBeGreaterThanOrEqual(5);

  await goTo(page, 'Tune');
  await page.getByLabel('Namespace').selectOption(NAMESPACE);
  await expect(row).toContainText('Settled');
  await expect(row.getByRole('button', { name: /timeout/ })).toHaveCount(0);
});

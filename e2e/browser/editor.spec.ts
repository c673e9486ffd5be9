import { readFileSync } from 'node:fs';
import type { Request } from '@playwright/test';
import { app, apply, HTTP_PROBE, workload } from '../support/manifests';
import { expect, expectAccessible, hold, lab, openContainer, openEditor, podSpecOf, test, toast } from './fixtures';

// After a failure, a new worker sets up afresh.
const NAMESPACE = `editor-${process.env.TEST_WORKER_INDEX}`;
const SECRET = 'Bearer s3cr3t-t0ken-value';
const SIGNED_PROBE = { httpGet: { port: 8080, httpHeaders: [{ name: 'Authorization', value: SECRET }] } };
const idle = (name: string, fields: object) =>
  workload('Deployment', name, { containers: [app({ ...fields })], spec: { replicas: 0 } });
const containerOf = async (name: string) => (await podSpecOf(NAMESPACE, name)).containers[0];

/** The paths are within the liveness probe. */
function patchLiveness(name: string, ...operations: { op: string; path: string; value?: unknown }[]) {
  const patch = operations.map((each) => ({
    ...each,
    path: `/spec/template/spec/containers/0/livenessProbe${each.path}`,
  }));
  return lab.kubectl(['patch', '-n', NAMESPACE, `deployment/${name}`, '--type=json', '-p', JSON.stringify(patch)]);
}

test.beforeAll(() =>
  apply(lab, NAMESPACE, [
    idle('rpc', { readinessProbe: { grpc: { port: 8080, service: 'old' } } }),
    idle('switcher', { livenessProbe: HTTP_PROBE }),
    idle('patient', { livenessProbe: HTTP_PROBE }),
    idle('contested', { livenessProbe: SIGNED_PROBE }),
    idle('guarded', { livenessProbe: SIGNED_PROBE }),
    idle('withdrawn', { livenessProbe: SIGNED_PROBE }),
    workload('Deployment', 'meshed', {
      spec: { replicas: 0 },
      podSpec: { initContainers: [app({ name: 'proxy', restartPolicy: 'Always', livenessProbe: HTTP_PROBE })] },
    }),
    workload('StatefulSet', 'database', { containers: [app({ readinessProbe: HTTP_PROBE })] }),
  ]),
);
test.beforeEach(({ probedeck }) => probedeck.container(NAMESPACE, 'rpc'));

test('edits a gRPC probe, with validation as one types and a preview', async ({ page }) => {
  await openContainer(page, 'rpc / app');
  const editor = await openEditor(page, 'Edit readiness probe');
  const applyButton = editor.getByRole('button', { name: 'Apply' });
  await editor.getByLabel('Port').fill('70000');
  await editor.getByLabel('Period (s)').fill('1.5');
  await expect(editor.getByLabel('Port')).toHaveAccessibleDescription('must be between 1 and 65535, inclusive');
  await expect(editor.getByLabel('Period (s)')).toHaveAccessibleDescription('must be a whole number');
  await expect(applyButton).toBeDisabled();
  await expectAccessible(page);

  await editor.getByLabel('Port').fill('8080');
  await editor.getByLabel('Period (s)').fill('5');
  await editor.getByLabel('Service').fill('payments.v1');
  await expect(applyButton).toBeEnabled();
  await expect(editor).toContainText('The API server accepted this in a dry run.');
  const diff = editor.getByRole('group', { name: 'Diff' });
  await expect(diff).toContainText('- service: old');
  await expect(diff).toContainText('+ service: payments.v1');
  await expect(editor).toContainText('Replaces no pod, as there are none.');
  await expect(editor).toContainText(`-n ${NAMESPACE} patch deployment rpc`);
  await expectAccessible(page);

  await editor.getByRole('button', { name: 'Make it permanent' }).click();
  const exporter = page.getByRole('dialog', { name: 'Make it permanent' });
  await exporter.getByLabel('Format').selectOption('Terraform');
  await expect(exporter).toContainText(/readiness_probe \{[^]*service = "payments.v1"/);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    exporter.getByRole('button', { name: /^Download/ }).click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('service = "payments.v1"');
  await expectAccessible(page);
  await exporter.getByRole('button', { name: 'Close' }).click();
  expect((await containerOf('deployment/rpc')).readinessProbe.grpc.service).toBe('old');

  await applyButton.click();
  await expect(page.getByRole('region', { name: 'Readiness probe' })).toContainText(
    'gRPC service payments.v1 on port 8080',
  );
  expect((await containerOf('deployment/rpc')).readinessProbe).toMatchObject({
    grpc: { service: 'payments.v1' },
    periodSeconds: 5,
  });
});

test("edits a sidecar's probe from the keyboard", async ({ page }) => {
  await openContainer(page, 'meshed / proxy');
  const editor = await openEditor(page, 'Edit liveness probe');
  await editor.getByLabel('Failure threshold').fill('6');
  await expect(editor.getByRole('button', { name: 'Apply' })).toBeEnabled();
  await page.keyboard.press('Enter');
  await expect(editor).toBeHidden();
  await expect(page.getByRole('button', { name: 'Edit liveness probe' })).toBeFocused();
  const spec = await podSpecOf(NAMESPACE, 'deployment/meshed');
  expect(spec.initContainers[0].livenessProbe.failureThreshold).toBe(6);
  expect(spec.containers[0].livenessProbe).toBeUndefined();
});

test('says why it cannot apply, on a phone and on Enter, and hints at likely mistakes', async ({ page }) => {
  await openContainer(page, 'patient / app');
  await page.setViewportSize({ width: 390, height: 740 });
  const editor = await openEditor(page, 'Edit liveness probe');
  const path = editor.getByLabel('Path');
  await path.fill('/healthz ');
  await expect(path).toHaveAccessibleDescription(/space at its start or end/);
  await path.fill('http://patient/healthz');
  await expect(path).toHaveAccessibleDescription(/Enter only the path/);
  await editor.getByLabel('Period (s)', { exact: true }).fill('soon');
  await expect(editor.getByText('Correct the marked fields first.')).toBeInViewport();

  await hold(page, '**/api/changes?*');
  await editor.getByLabel('Period (s)', { exact: true }).fill('4');
  await page.keyboard.press('Enter');
  await expect(editor).toContainText('Not applied yet. Wait for the dry run to finish.');

  await editor.getByRole('radio', { name: 'Exec' }).check();
  await editor.getByRole('button', { name: 'Add argument' }).click();
  await editor.getByLabel('Argument 1', { exact: true }).fill('ping');
  await expect(editor).toContainText('The program is empty, so the probe cannot run.');
});

test('keeps its draft while the server restarts, and can then apply it', async ({ page, probedeck }) => {
  await openContainer(page, 'patient / app');
  const editor = await openEditor(page, 'Edit liveness probe');
  await probedeck.halt();
  await editor.getByLabel('Timeout (s)').fill('9');
  await expect(editor.getByRole('region', { name: 'Preview' })).toContainText('Probedeck is not responding');

  const flags = ['--kubeconfig', lab.kubeconfig(), '--port', new URL(probedeck.origin).port];
  const isStatus = (request: Request) => request.url().includes('/api/status');
  await page.waitForEvent('requestfailed', (each) => isStatus(each) && /REFUSED/.test(each.failure()!.errorText));
  const releaseStatus = await hold(page, '**/api/**', isStatus);
  const releaseStream = await hold(page, /\/api\/stream/);
  await probedeck.launch(flags, { env: { PROBEDECK_TOKEN: probedeck.token } });
  releaseStream();
  const applyButton = editor.getByRole('button', { name: 'Apply' });
  await expect(applyButton).toBeEnabled();

  // A status that comes late repeats the dry run, which must not take the button away from under a click.
  const isDryRun = (request: Request) => request.postDataJSON()?.dryRun === true;
  await hold(page, '**/api/**', isDryRun);
  await Promise.all([page.waitForRequest(isDryRun), releaseStatus()]);
  await applyButton.click();
  await expect(toast(page, 'Applied to patient')).toContainText('timeout 3 s → 9 s');
});

test("asks before it takes down a StatefulSet's only serving pod", async ({ page, probedeck }) => {
  await lab.kubectl([
    'wait',
    '-n',
    NAMESPACE,
    'statefulset/database',
    '--for=jsonpath={.status.readyReplicas}=1',
    '--timeout=120s',
  ]);
  await openContainer(page, 'database / app');
  const editor = await openEditor(page, 'Edit readiness probe');
  await editor.getByLabel('Timeout (s)').fill('4');
  await editor.getByRole('button', { name: 'Apply' }).click();
  const question = page.getByRole('alertdialog');
  await expect(question).toContainText('it will be down');
  await expect(question.getByRole('button', { name: 'Cancel' })).toBeFocused();
  await expectAccessible(page);
  await question.getByRole('button', { name: 'Cancel' }).click();
  expect((await probedeck.api('changes')).body.changes).toEqual([]);

  await editor.getByRole('button', { name: 'Apply' }).click();
  await question.getByRole('button', { name: 'Apply anyway' }).click();
  await expect(page.getByRole('listitem', { name: 'Change on database' })).toContainText('Watching');
  expect((await containerOf('statefulset/database')).readinessProbe.timeoutSeconds).toBe(4);
});

test('switches a handler, adds a probe and removes one', async ({ page }) => {
  await openContainer(page, 'switcher / app');
  let editor = await openEditor(page, 'Edit liveness probe');
  await editor.getByRole('radio', { name: 'Exec' }).check();
  await editor.getByLabel('Program', { exact: true }).fill('test');
  await editor.getByRole('button', { name: 'Add argument' }).click();
  await editor.getByLabel('Argument 1', { exact: true }).fill('<b>two words</b>');
  await editor.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByRole('region', { name: 'Liveness probe' })).toContainText("exec test '<b>two words</b>'");

  editor = await openEditor(page, 'Add startup probe');
  await editor.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByRole('region', { name: 'Startup probe' })).toContainText('at least 4 min 50 s to start');

  editor = await openEditor(page, 'Edit liveness probe');
  await editor.getByRole('button', { name: 'Remove probe' }).click();
  await editor.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByRole('button', { name: 'Add liveness probe' })).toBeVisible();
  const container = await containerOf('deployment/switcher');
  expect(container.livenessProbe).toBeUndefined();
  expect(container.startupProbe).toEqual({
    exec: { command: ['test', '<b>two words</b>'] },
    failureThreshold: 30,
    periodSeconds: 10,
    successThreshold: 1,
    timeoutSeconds: 3,
  });
});

test("merges with someone else's edit, and takes their scaling for none", async ({ page }) => {
  await openContainer(page, 'contested / app');
  const editor = await openEditor(page, 'Edit liveness probe');
  await editor.getByLabel('Timeout (s)').fill('7');
  await lab.kubectl(['scale', '-n', NAMESPACE, 'deployment/contested', '--replicas=1']);
  await expect(page.getByText('of 1 ready')).toBeAttached();
  await expect(editor.getByRole('button', { name: 'Apply' })).toBeEnabled();

  await editor.getByRole('button', { name: 'Add header' }).click();
  await editor.getByLabel('Header 2 name').fill('Accept');
  await editor.getByLabel('Header 2 value').fill('text/plain');
  const apiKey = { name: 'X-Api-Key', value: 'k3y-of-theirs' };
  await patchLiveness(
    'contested',
    { op: 'add', path: '/httpGet/httpHeaders/0', value: apiKey },
    { op: 'add', path: '/periodSeconds', value: 9 },
    { op: 'add', path: '/timeoutSeconds', value: 4 },
  );
  await expect(editor.getByRole('alert')).toContainText('Conflict.');
  await expect(editor.getByRole('group', { name: 'Their change' })).toContainText('+ periodSeconds: 9');
  await expect(editor.getByRole('button', { name: 'Apply' })).toBeDisabled();
  const merge = editor.getByRole('button', { name: 'Merge my edit with theirs' });
  await expect(merge).toBeDisabled();
  await expectAccessible(page);

  await editor.getByRole('group', { name: 'Timeout' }).getByRole('radio', { name: 'Mine 7' }).check();
  await merge.click();
  await editor.getByRole('button', { name: 'Apply' }).click();
  await expect(toast(page, 'Applied to contested')).toContainText('header Accept added, timeout 4 s → 7 s');
  expect((await containerOf('deployment/contested')).livenessProbe).toMatchObject({
    httpGet: {
      httpHeaders: [apiKey, { name: 'Authorization', value: SECRET }, { name: 'Accept', value: 'text/plain' }],
    },
    periodSeconds: 9,
    timeoutSeconds: 7,
  });
});

test('asks before it brings back a probe that someone removed, and asks for its secret', async ({ page }) => {
  await openContainer(page, 'withdrawn / app');
  const editor = await openEditor(page, 'Edit liveness probe');
  await editor.getByLabel('Timeout (s)').fill('7');
  await patchLiveness('withdrawn', { op: 'remove', path: '' });
  await expect(editor.getByRole('radio', { name: 'Theirs Removed' })).toBeVisible();
  await editor.getByRole('radio', { name: 'Mine' }).check();
  await editor.getByRole('button', { name: 'Merge my edit with theirs' }).click();

  const adder = page.getByRole('dialog', { name: 'Add liveness probe' });
  await expect(adder).toContainText('Type the real value in place of [masked].');
  await expect(adder.getByRole('button', { name: 'Apply' })).toBeDisabled();
  await adder.getByLabel('Header 1 value').fill('Bearer typed-again');
  await expect(adder.getByRole('button', { name: 'Apply' })).toBeEnabled();
});

test('keeps a secret header out of the page, and in the probe', async ({ page }) => {
  await openContainer(page, 'guarded / app');
  const editor = await openEditor(page, 'Edit liveness probe');
  await expect(editor.getByLabel('Header 1 value')).toHaveValue('[masked:liveness-1]');
  await editor.getByRole('button', { name: 'Add header' }).click();
  await editor.getByLabel('Header 2 name').fill('Accept');
  await editor.getByLabel('Header 2 value').fill('text/plain');
  await expect(editor).toContainText('${MASKED_LIVENESS_1:?}');
  expect(await page.content()).not.toContain('s3cr3t');
  await editor.getByRole('button', { name: 'Apply' }).click();
  await expect(toast(page, 'Applied to guarded')).toBeVisible();
  expect((await containerOf('deployment/guarded')).livenessProbe.httpGet.httpHeaders).toEqual([
    { name: 'Authorization', value: SECRET },
    { name: 'Accept', value: 'text/plain' },
  ]);
});

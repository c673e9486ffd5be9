import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, expectAccessible, goTo, openContainer, openEditor, test, toast } from './fixtures';

// These work on files, and need no lab.

const manifest = (name, probe = '') => `# The ${name} service.
apiVersion: apps/v1
kind: Deployment
metadata: { name: ${name}, namespace: shop }
spec:
  template:
    spec:
      containers:
        - name: app
          image: ${name}:1.0.0
          resources: { requests: { cpu: 1 } }
          livenessProbe:
            httpGet: { path: /healthz, port: 8080 }
            timeoutSeconds: 3 # It is slow.
${probe}`;
const TOUCHY = '            failureThreshold: 1\n';
const FILES = {
  'cart.yaml': manifest('cart', TOUCHY),
  'web.yaml': manifest('web', TOUCHY),
  'api.yaml': manifest('api'),
};

function writeFolder() {
  const folder = test.info().outputPath('k8s');
  mkdirSync(folder);
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
  return { folder, textOf: (name) => readFileSync(join(folder, name), 'utf8') };
}

test("a rule's findings are fixed in one batch, which is undone whole", async ({ page, launch }) => {
  const { folder, textOf } = writeFolder();
  await launch(['-f', folder]);
  await goTo(page, 'Audit');
  await expect(page.getByRole('row', { name: /^shop/ })).toContainText('3 of 3');
  const lesser = page.getByRole('listitem', { name: 'Pod has no readiness probe' });
  await expect(lesser).toBeHidden();
  await page.getByRole('button', { name: 'Show 3 less severe findings' }).click();
  await expect(lesser).toContainText('3 info');
  const rule = page.getByRole('listitem').filter({ hasText: 'one-failure-kills' }).first();
  await rule.getByRole('heading').getByRole('button').click();
  await expect(page).toHaveURL(/open=one-failure-kills/);
  await expect(rule.getByRole('listitem').first()).toContainText('cart.yaml:12');
  await expectAccessible(page);

  await rule.getByRole('button', { name: 'Preview 2 fixes' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Apply to 2 workloads' }).click();
  const progress = page.getByRole('region', { name: 'Progress', exact: true });
  await expect(progress).toContainText('Done');
  expect(textOf('cart.yaml')).toBe(FILES['cart.yaml'].replace('failureThreshold: 1', 'failureThreshold: 3'));
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Undo the batch' }).click();
  await page.getByRole('alertdialog').getByRole('button', { name: 'Undo the batch' }).click();
  await expect(progress).toContainText('2 undone');
  expect(Object.keys(FILES).map(textOf)).toEqual(Object.values(FILES));
});

test('only the rules that the selection has a fix for are offered', async ({ page, launch }) => {
  await launch(['-f', writeFolder().folder]);
  await goTo(page, 'Containers');
  await page.getByRole('row', { name: /api/ }).getByRole('checkbox').click();
  await page.getByRole('button', { name: "Apply a rule's fix" }).click();
  await expect(page.getByRole('dialog')).toContainText('No finding of the selected containers has a safe fix.');
  await page.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('row', { name: /cart/ }).getByRole('checkbox').click();
  await page.getByRole('button', { name: "Apply a rule's fix" }).click();
  await expect(page.getByRole('dialog').getByRole('option')).toHaveText([
    'Choose a rule',
    /^One liveness failure .* \(1\)$/,
  ]);
});

test('a batch that is partly undone shows the workload that still has its change', async ({ page, launch }) => {
  const { folder, textOf } = writeFolder();
  const probedeck = await launch(['-f', folder]);
  const containerIds = await Promise.all(
    ['cart', 'web'].map(async (name) => (await probedeck.container('shop', name)).id),
  );
  const action = { type: 'set', probes: { liveness: { timeoutSeconds: 5 } } };
  const { body: batch } = await probedeck.api('batches', { containerIds, action, confirm: true });
  await page.goto(`${probedeck.origin}/batches/${batch.id}`);
  const progress = page.getByRole('region', { name: 'Progress', exact: true });
  await expect(progress).toContainText('2 settled');

  writeFileSync(join(folder, 'web.yaml'), textOf('web.yaml').replace('5 # It', '7 # It'));
  await probedeck.container('shop', 'web', { until: ({ probes }) => probes.liveness?.timeoutSeconds === 7 });
  await page.getByRole('button', { name: 'Undo the batch' }).click();
  await page.getByRole('alertdialog').getByRole('button', { name: 'Undo the batch' }).click();
  await expect(progress).toContainText('1 not undone · 1 undone');
  await expect(page.getByRole('list', { name: 'Needs attention' })).toContainText('Not undoneweb / app');
  await expect(page.getByRole('list', { name: 'Finished' })).not.toContainText('web');
});

test("on a phone, a change's toast covers no button, its row follows the namespace, and Undo keeps the focus", async ({
  page,
  launch,
}) => {
  await page.setViewportSize({ width: 390, height: 700 });
  await launch(['-f', writeFolder().folder]);
  await openContainer(page, 'web / app');
  const editor = await openEditor(page, 'Edit liveness probe');
  await editor.getByLabel('Failure threshold').fill('3');
  await editor.getByRole('button', { name: 'Apply' }).click();
  await expect(editor).toBeHidden();
  // The toast would be over this button.
  await openEditor(page, 'Edit liveness probe');
  await editor.getByRole('button', { name: 'Cancel' }).click();
  await goTo(page, 'Triage');
  const change = page.getByRole('listitem', { name: 'Change on web' });
  const applied = toast(page, 'Applied to web');
  const overlap = async () => {
    const [main, own] = [await page.getByRole('main').boundingBox(), await applied.boundingBox()];
    return main.y + main.height - own.y;
  };
  await expect.poll(overlap).toBeLessThanOrEqual(0);

  await page.evaluate(() => history.pushState(null, '', '?namespace=elsewhere'));
  await expect(change).toBeHidden();

  await goTo(page, 'Changes');
  await change.getByRole('button', { name: 'Undo' }).press('Enter');
  await expect(change).toContainText('Undone');
  await expect(change).toBeFocused();
});

test('a batch that was discarded whole says so', async ({ page, launch }) => {
  const { folder } = writeFolder();
  const probedeck = await launch(['-f', folder]);
  const containerIds = [(await probedeck.container('shop', 'web')).id];
  const action = { type: 'set', probes: { liveness: { timeoutSeconds: 5 } } };
  const { body: batch } = await probedeck.api('batches', { containerIds, action, confirm: true });
  await page.goto(`${probedeck.origin}/batches/${batch.id}`);
  const progress = page.getByRole('region', { name: 'Progress', exact: true });
  await expect(progress).toContainText('1 settled');
  writeFileSync(join(folder, 'web.yaml'), FILES['web.yaml']);
  await expect(progress).toContainText('RevertedEvery change was reverted.');
});

test('an edit of a file has nothing to make permanent, and is reverted once it is discarded', async ({
  page,
  launch,
}) => {
  const { folder } = writeFolder();
  const probedeck = await launch(['-f', folder]);
  const { id } = await probedeck.container('shop', 'web');
  await probedeck.api('changes', { containerId: id, probes: { liveness: { failureThreshold: 3 } } });
  await goTo(page, 'Changes');
  const change = page.getByRole('listitem', { name: 'Change on web' });
  await expect(change.getByRole('button')).toHaveText(['Undo']);
  writeFileSync(join(folder, 'web.yaml'), FILES['web.yaml']);
  await expect(change).toContainText('Reverted');
  await expect(change.getByRole('button')).toHaveCount(0);
});

test('a field is set in the selected containers, and the editor shows what an edit does to the audit', async ({
  page,
  launch,
}) => {
  const { folder, textOf } = writeFolder();
  await launch(['-f', folder]);
  await goTo(page, 'Containers');
  await page.getByRole('checkbox', { name: 'Select all that match' }).click();
  await expect(page.getByRole('group', { name: 'Selection' })).toContainText('3 containers selected');
  await page.getByRole('button', { name: 'Set a field' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Value (s)').fill('5');
  await dialog.getByRole('button', { name: 'Exclude web' }).click();
  await dialog.getByRole('button', { name: 'Apply to 2 workloads' }).click();
  await expect(page.getByRole('region', { name: 'Progress', exact: true })).toContainText('2 settled');
  expect(textOf('api.yaml')).toBe(FILES['api.yaml'].replace('3 # It', '5 # It'));
  expect(textOf('web.yaml')).toBe(FILES['web.yaml']);

  await openContainer(page, 'web / app');
  const editor = await openEditor(page, 'Edit liveness probe');
  await editor.getByLabel('Failure threshold').fill('3');
  await expect(editor.getByRole('list', { name: 'Audit findings' })).toContainText('Clears one-failure-kills');
  await editor.getByLabel('Timeout').fill('20');
  await expect(editor.getByRole('list', { name: 'Audit findings' })).toContainText('Adds');
});

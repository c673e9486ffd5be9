import { read } from '../support/manifests';
import { startRook, type Rook } from '../support/rook';
import {
  expect,
  expectAccessible,
  goTo,
  lab,
  openEditor,
  podSpecOf,
  test as base,
  toast,
  troubleRow,
} from './fixtures';

const NAMESPACE = 'rook-ceph';
const MON = 'rook-ceph-mon-a';

const test = base.extend<{ rook: Rook }>({
  rook: async ({}, use) => {
    const rook = await startRook(lab, NAMESPACE);
    await use(rook);
    await rook.stop();
  },
});

const timeoutOf = async (name: string) =>
  (await podSpecOf(NAMESPACE, `deployment/${name}`)).containers[0].livenessProbe.timeoutSeconds;

test('an edit of the Deployment is reverted and reported, and the fix on the CephCluster lasts', async ({
  page,
  launch,
  rook,
}) => {
  await launch(['--kubeconfig', lab.kubeconfig(), '-n', NAMESPACE]);
  const row = troubleRow(page, `${MON} / mon`);
  const question = page.getByRole('alertdialog');
  await row.getByRole('link', { name: `${MON} / mon` }).click();
  await expect(page.getByRole('list', { name: 'Owner chain' })).toContainText(
    /CephCluster store.*Deployment rook-ceph-mon-a/,
  );
  await expect(page.getByRole('button', { name: 'Add readiness probe' })).toHaveAccessibleDescription(/has no field/);
  await expect(page.getByRole('button', { name: 'Add readiness probe' })).toBeDisabled();
  await expectAccessible(page);

  const editor = await openEditor(page, 'Edit liveness probe');
  await editor.getByLabel('Timeout (s)').fill('4');
  await expect(editor).toContainText('Rook sets the handler itself');
  await expect(editor.getByLabel('Path')).toHaveCount(0);
  await expect(editor).toContainText('Restarts all 2 mons');
  await expectAccessible(page);

  await editor.getByRole('radio', { name: 'Deployment (temporary)' }).check();
  await expect(editor).toContainText('will probably be reverted');
  await editor.getByRole('button', { name: 'Apply' }).click();
  await expect(question).toContainText('will probably be reverted');
  await question.getByRole('button', { name: 'Apply anyway' }).click();
  await expect(toast(page, `Applied to ${MON}`)).toBeVisible();
  expect(await timeoutOf(MON)).toBe(4);

  await rook.restart();
  await goTo(page, 'Triage');
  const reverted = page.getByRole('region', { name: 'Reverted changes' });
  await expect(reverted).toContainText(`The field manager rook put the old probe back in Deployment ${MON}.`);
  await expect(row).toContainText('The change is written to CephCluster store.');
  await expectAccessible(page);

  await row.getByRole('button', { name: 'Raise timeout 1 s → 3 s' }).click();
  await expect(question).toContainText('also covers rook-ceph-mon-b. Restarts all 2 mons');
  await question.getByRole('button', { name: 'Apply anyway' }).click();
  await expect(toast(page, 'Applied to CephCluster store')).toBeVisible();
  await expect(reverted).toBeHidden();
  expect((await read(lab, NAMESPACE, 'cephcluster/store')).spec).toEqual({
    healthCheck: { livenessProbe: { mon: { probe: { timeoutSeconds: 3 } } } },
  });

  const change = page.getByRole('listitem', { name: `Change on ${MON}` }).first();
  await expect(change).toContainText('Watching');
  await rook.restart();
  await expect(change).toContainText(/Cured.*2 pods on the new probe/, { timeout: 180_000 });
  expect([await timeoutOf(MON), await timeoutOf('rook-ceph-mon-b')]).toEqual([3, 3]);
});

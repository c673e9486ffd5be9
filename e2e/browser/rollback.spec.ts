import { spawnSync } from 'node:child_process';
import { breakServer, readServerCases, REAL_SERVERS, triageOf } from '../accuracy/real-servers';
import { expect, expectAccessible, goTo, lab, podSpecOf, test, toast, troubleRow } from './fixtures';

const NAMES = ['bad-rollout', 'shared-db'];
const hasPrograms = spawnSync('sh', ['-c', 'command -v gunicorn && command -v psql']).status === 0;

test.skip(!hasPrograms && !process.env.CI, 'It needs gunicorn and psql on PATH.');
test.afterAll(() => lab.kubectl(['delete', 'namespace', ...NAMES, '--wait=false', '--ignore-not-found']));

test('a bad release and a broken database are each cured from their card', async ({ page, launch }) => {
  const probedeck = await launch(['--kubeconfig', lab.kubeconfig(), '-n', NAMES.join()]);
  const servers = (await readServerCases(REAL_SERVERS)).filter(({ name }) => NAMES.includes(name));
  await Promise.all(servers.map((server) => breakServer(lab, probedeck, server)));
  const dialog = page.getByRole('alertdialog', { name: 'Roll back to revision 1?' });

  const row = troubleRow(page, 'api / web');
  const button = row.getByRole('button', { name: 'Roll back to revision 1' });
  // Without its preview, the dialog could not say what changes.
  await page.route('**/api/changes*', (route) =>
    route.request().postDataJSON()?.dryRun ? route.abort() : route.continue(),
  );
  await button.click();
  await expect(toast(page, 'Could not apply the change to api')).toBeVisible();
  await expect(dialog).toHaveCount(0);
  await expect(row).not.toContainText('Consider rolling back');
  await page.unrouteAll();

  await button.click();
  await expect(dialog.getByRole('group', { name: 'Container web' })).toContainText(
    '+ image: registry.example.com/api:1.4.0',
  );
  await expect(dialog).toContainText('Back to revision 1: image registry.example.com/api:1.5.0 →');
  await expect(dialog).toContainText('Keeps 2 pods of revision 1, and replaces 1 other pod.');
  await expect(dialog).toContainText('It does not undo a database migration');
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Roll back' }).click();
  await expect(toast(page, 'Applied to api')).toBeVisible();

  const card = page.getByRole('region', { name: 'Incident: Deployment postgres' });
  await expect(card.getByRole('button', { name: /^3 affected containers/ })).toBeVisible();
  await card.getByRole('list', { name: 'Root cause' }).getByRole('button', { name: 'Roll back to revision 1' }).click();
  await expect(dialog).toContainText('- env variable BREAK: (hidden value of revision 2)');
  await expect(dialog).not.toContainText('max_conections');
  await dialog.getByRole('button', { name: 'Roll back' }).click();
  await expect(toast(page, 'Applied to postgres')).toBeVisible();
  await expect(card).toContainText('postgres was changed');

  await goTo(page, 'Changes');
  const change = (name) => page.getByRole('listitem', { name: `Change on ${name}` });
  for (const name of ['api', 'postgres']) await expect(change(name)).toContainText('Cured', { timeout: 180_000 });
  await lab.kubectl(['-n', 'shared-db', 'wait', '--for=condition=Ready', 'pods', '--all', '--timeout=60s']);
  // Its callers are not blamed for their restarts, now that the database is back.
  const { containers } = await triageOf(probedeck, 'shared-db');
  expect(containers.flatMap(({ verdict }) => verdict.actions)).toEqual([]);

  await change('api').getByRole('button', { name: 'Undo' }).click();
  await page.getByRole('alertdialog').getByRole('button', { name: 'Undo anyway' }).click();
  await expect(change('api')).toContainText('Undone');
  expect((await podSpecOf('bad-rollout', 'deployment/api')).containers[0].image).toBe('registry.example.com/api:1.5.0');
});

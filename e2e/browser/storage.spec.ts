import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, HTTP_PROBE, workload } from '../support/manifests';
import { expect, goTo, openContainer, test } from './fixtures';

// This works on files, and needs no lab.

test('with a damaged database every screen and route is read, a banner says what to do, and nothing is changed', async ({
  page,
  launch,
}) => {
  const folder = test.info().outputPath('data');
  const [database, manifest] = [join(folder, 'probedeck.sqlite'), join(folder, 'web.json')];
  const garbage = 'Not a database. '.repeat(1000);
  const web = JSON.stringify(workload('Deployment', 'web', { containers: [app({ livenessProbe: HTTP_PROBE })] }));
  mkdirSync(folder);
  writeFileSync(database, garbage);
  writeFileSync(manifest, web);
  const probedeck = await launch(['-f', manifest, '--data-dir', folder]);

  const banner = page.getByRole('alert').filter({ hasText: 'probedeck.sqlite' });
  for (const screen of ['Audit', 'Changes', 'Triage'] as const) await goTo(page, screen);
  await openContainer(page, 'web / app');
  await expect(banner).toContainText(/is damaged.*rename the folder/);
  await expect(page.getByRole('button', { name: 'Edit liveness probe' })).toBeDisabled();

  const { id } = await probedeck.container('default', 'web');
  const ofContainer = ['', '/history', '/access', '/tests'].map((rest) => `containers/${id}${rest}`);
  for (const path of ['status', 'audit', 'findings', 'changes', 'reverts', 'batches', ...ofContainer])
    expect([path, (await probedeck.api(path)).status]).toEqual([path, 200]);
  const refused = await probedeck.api('changes', { containerId: id, probes: { liveness: { timeoutSeconds: 5 } } });
  expect(refused.body.error).toMatchObject({ code: 'storage', message: expect.stringContaining('is damaged') });
  await expect.poll(() => probedeck.output.match(/is damaged/g)).toHaveLength(1);

  await probedeck.halt();
  expect([database, manifest].map((path) => readFileSync(path, 'utf8'))).toEqual([garbage, web]);
});

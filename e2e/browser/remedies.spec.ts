import { CASES, treat, wentAsItShould } from '../support/cures';
import { expect, expectAccessible, lab, openContainer, openEditor, test, troubleRow } from './fixtures';

// One of each way that a treatment can go. `npm run bench:cures` treats them all.
const TREATED = ['search', 'ledger', 'reviews', 'orders', 'currency'];

test.beforeAll(() => lab.applyScenarios(TREATED));

test('a test measures a slow answer, and the editor shows what a longer timeout costs', async ({ page, probedeck }) => {
  await probedeck.container('shop', 'ledger', { until: ({ verdict }) => verdict });
  await openContainer(page, 'ledger / app');
  await page.getByRole('button', { name: 'Test this probe' }).click();
  const verdict = page.getByRole('region', { name: 'Verdict' });
  await expect(verdict).toContainText('Timeout too short · confirmed');
  await expect(verdict).toContainText('Twice the slowest response measured');
  await expect(page.getByRole('img', { name: /^At least [1-9]\d* probe failures/ })).toBeVisible();
  await expect(page.getByRole('region', { name: 'History' })).toContainText('of this time was not monitored');
  await expectAccessible(page);

  const editor = await openEditor(page, 'Edit readiness probe');
  await editor.getByLabel('Timeout (s)').fill('5');
  const whatIf = editor.getByRole('region', { name: 'What if' });
  await expect(whatIf).toContainText('Now: unready after 12 to 15 s');
  await expect(whatIf).toContainText('After: unready after 20 to 23 s');
  await expect(editor).toContainText('8 s later than now');
});

test('cures what a probe change can cure, and says so of nothing else', async ({ page, probedeck, context }) => {
  const treatments = await treat(
    page,
    probedeck,
    CASES.filter(({ workload }) => TREATED.includes(workload)),
  );
  expect(treatments.filter((treatment) => !wentAsItShould(treatment))).toEqual([]);
  expect(treatments.find(({ workload }) => workload === 'ledger')?.clicks).toContain('Delete the stuck pod');

  const orders = page.getByRole('listitem', { name: 'Change on orders' });
  await expect(orders).toContainText('New verdict: App exit');
  await expectAccessible(page);

  await openContainer(page, 'search / app');
  await expect(page.getByRole('region', { name: 'History' })).toContainText(
    /Change .* ago: Startup failure threshold 5 → /,
  );

  await page.goto(probedeck.origin);
  await expect(troubleRow(page, 'orders / app')).toContainText('Not cured');
  await troubleRow(page, 'orders / app').getByRole('link', { name: 'orders / app' }).click();
  await expect(page.getByRole('region', { name: 'Latest changes' })).toBeVisible();
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByRole('button', { name: 'Copy incident summary' }).click();
  await expect(page.getByText('Copied')).toBeVisible();
  const summary = await page.evaluate(() => navigator.clipboard.readText());
  expect(summary).toMatch(/^## orders \/ app: restarting\n[^]*App exit[^]*Change by admin/);
  expect(summary).not.toContain('is not set');
});

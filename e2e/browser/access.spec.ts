import { apply, readerRole } from '../support/manifests';
import { grant } from '../support/people';
import { Probedeck } from '../support/probedeck';
import { BEHIND_PROXY } from '../support/proxy-sign-in';
import { expect, expectAccessible, lab, openContainer, test, troubleRow } from './fixtures';

test.beforeAll(() => apply(lab, 'shop', [...readerRole('viewer'), grant('ada-views', 'view', 'ada')]));

test('a viewer of one namespace sees it, and sees why nothing can be changed', async ({ page, launch }) => {
  await launch(['--kubeconfig', lab.kubeconfig('viewer'), '-n', 'shop', '-n', 'kube-system']);
  await expect(page.getByRole('banner')).toContainText('lab as viewer');
  await expect(page.getByRole('banner')).toContainText('User viewer may not list anything in kube-system');

  const button = troubleRow(page, 'checkout / app').getByRole('button', { name: /Raise timeout/ });
  await expect(button).toHaveAccessibleDescription('viewer may not patch deployments in shop.');
  await expect(button).toBeDisabled();
  await expectAccessible(page);

  await openContainer(page, 'checkout / app');
  const edit = page.getByRole('button', { name: 'Edit liveness probe' });
  await expect(edit).toHaveAccessibleDescription('viewer may not patch deployments in shop.');
  await expect(edit).toBeDisabled();
});

test('a viewer who names no namespace is told how to', async ({ page, launch }) => {
  await launch(['--kubeconfig', lab.kubeconfig('viewer')]);
  await expect(page.getByRole('main')).toContainText('You do not have permission to view any containers');
  await expect(page.getByRole('main')).toContainText('-n NAMESPACE');
  await expectAccessible(page);
});

test('each who signs in gets what their own permissions allow, and is told when that is nothing', async ({ page }) => {
  const probedeck = await Probedeck.start(['--kubeconfig', lab.kubeconfig(), '-n', 'shop'], BEHIND_PROXY);
  try {
    await page.setExtraHTTPHeaders(probedeck.as('ada').headers);
    await page.goto(probedeck.origin);
    const button = troubleRow(page, 'checkout / app').getByRole('button', { name: /Raise timeout/ });
    await expect(button).toHaveAccessibleDescription('probedeck:ada may not patch deployments in shop.');

    await page.setExtraHTTPHeaders(probedeck.as('nobody').headers);
    await page.goto(`${probedeck.origin}/audit`);
    await expect(page.getByRole('main').getByRole('alert')).toContainText('probedeck:nobody may not list pods');
  } finally {
    await probedeck.stop();
  }
});

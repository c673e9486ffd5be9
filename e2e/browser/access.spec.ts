import { apply, readerRole } from '../support/manifests';
import { expect, expectAccessible, lab, openContainer, test, troubleRow } from './fixtures';

test.beforeAll(() => apply(lab, 'shop', readerRole('viewer')));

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
  await expect(page.getByRole('main')).toContainText('There is no container that you may see');
  await expect(page.getByRole('main')).toContainText('-n NAMESPACE');
  await expectAccessible(page);
});

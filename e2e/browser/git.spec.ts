import { delimiter, dirname, join } from 'node:path';
import { Checkout } from '../../fixtures/checkout';
import { fetchTool } from '../../lab/lab';
import { Gitea } from '../support/gitea';
import { webChart } from '../support/web-chart';
import { expect, expectAccessible, goTo, lab, podSpecOf, test, troubleRow } from './fixtures';

const NAMESPACE = 'permanent';
const SLOW = 'replicas: 1\nenv:\n  DELAY_MS: 1500\n  TERM_EXIT: 0\n';

let gitea: Gitea;
let checkout: Checkout;

function upgradeFrom(folder: string): Promise<string> {
  const chart = join(folder, 'charts/web');
  const flags = ['--install', '--create-namespace', '-n', NAMESPACE, '-f', join(chart, 'values-prod.yaml')];
  return lab.helm(3, ['upgrade', 'shop', chart, ...flags]);
}

test.beforeAll(async () => {
  gitea = new Gitea();
  checkout = new Checkout({ ...webChart('charts/web'), 'charts/web/values-prod.yaml': SLOW });
  await Promise.all([gitea.start(), upgradeFrom(checkout.root)]);
  checkout.git('remote', 'add', 'origin', gitea.remoteUrl('shop'));
  checkout.git('push', '--set-upstream', 'origin', 'main');
});
test.afterAll(async () => {
  await gitea.stop();
  checkout.remove();
  await lab.kubectl(['delete', 'namespace', NAMESPACE, '--wait=false']);
});

test('a cure goes to a branch on a forge, and outlasts a helm upgrade from that branch', async ({ page, launch }) => {
  const PATH = [dirname(await fetchTool('helm 3')), process.env.PATH].join(delimiter);
  const flags = ['--kubeconfig', lab.kubeconfig(), '-n', NAMESPACE, '--repo', checkout.root];
  const probedeck = await launch(flags, { env: { PATH, GIT_CONFIG_NOSYSTEM: '1' } });
  const timeout = async () =>
    (await podSpecOf(NAMESPACE, 'deployment/shop-web')).containers[0].livenessProbe.timeoutSeconds;
  checkout.write({ 'charts/web/values-prod.yaml': `${SLOW}# Unfinished work\n` });
  const own = checkout.userState();

  await troubleRow(page, 'shop-web / app').getByRole('button', { name: 'Raise timeout 1 s → 3 s' }).click();
  await goTo(page, 'Changes');
  const change = page.getByRole('listitem', { name: 'Change on shop-web' });
  await expect(change.getByText('Not in Git')).toBeVisible();
  await expect(change.getByText('Cured', { exact: true })).toBeVisible({ timeout: 180_000 });

  await change.getByRole('button', { name: 'Make it permanent' }).click();
  const dialog = page.getByRole('dialog', { name: 'Make it permanent' });
  await dialog.getByRole('radio', { name: 'charts/web/values-prod.yaml' }).check();
  await expect(dialog.getByRole('group', { name: 'Diff of charts/web/values-prod.yaml' })).toContainText('+ wait: 3');
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Commit to a new branch' }).click();

  checkout.git('remote', 'set-url', 'origin', gitea.remoteUrl('shop', 'a-wrong-password'));
  await dialog.getByRole('button', { name: 'Push to origin' }).click();
  await expect(dialog.getByRole('alert')).toContainText('Authentication failed');
  await expect(dialog).not.toContainText('a-wrong-password');

  checkout.git('remote', 'set-url', 'origin', gitea.remoteUrl('shop'));
  await dialog.getByRole('button', { name: 'Push to origin' }).click();
  const link = (await dialog.getByRole('link', { name: 'Open the pull request' }).getAttribute('href')) ?? '';
  expect(await (await fetch(link)).text()).toContain('shop-web: Liveness timeout 1 s');
  expect(checkout.userState()).toEqual(own);
  expect(link + probedeck.output).not.toMatch(new RegExp(`${gitea.password}|a-wrong-password`));
  await dialog.getByRole('button', { name: 'Close' }).click();
  await expect(change.getByText('On a branch')).toBeVisible();

  const branch = /probedeck\/.*/.exec(decodeURIComponent(link))?.[0] ?? '';
  const clone = join(probedeck.home, 'clone');
  checkout.git('clone', '--branch', branch, gitea.remoteUrl('shop'), clone);
  expect(checkout.git('-C', clone, 'log', '-1', '--format=%B')).toMatch(
    /Verdict: Timeout too short.*Evidence:.*Outcome: Cured/s,
  );
  expect(checkout.git('-C', clone, 'show')).not.toContain('Unfinished work');
  await upgradeFrom(clone);
  expect(await timeout()).toBe(3);
  // Without the branch, the same upgrade takes the cure away.
  await upgradeFrom(checkout.root);
  expect(await timeout()).toBe(1);

  checkout.git('reset', '--hard', branch);
  await expect(change.getByText('In Git', { exact: true })).toBeVisible();
  await expect(change.getByRole('button', { name: 'Make it permanent' })).toBeHidden();
});

import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { app, apply, workload } from '../support/manifests';
import { expect, expectAccessible, goTo, lab, test } from './fixtures';

const NAMESPACE = 'saved-log';

test.afterAll(() => lab.kubectl(['delete', 'namespace', NAMESPACE, '--wait=false']));

// It crashes only once. In a loop, the kubelet counts failed probes across instances, and kills some before their error.
test("a change keeps the crashed instance's log, after its pod is gone", async ({ page, launch }) => {
  const script = 'mkdir "$0" || exec sleep 3600; echo "fatal: DATABASE_URL is not set"; exit 1';
  const container = app({ command: ['sh', '-c', script, join(lab.dir, `crashed-${randomUUID()}`)] });
  await apply(lab, NAMESPACE, [workload('Deployment', 'billing', { containers: [container] })]);
  const probedeck = await launch(['--kubeconfig', lab.kubeconfig(), '-n', NAMESPACE]);
  const until = (wanted) =>
    probedeck.container(NAMESPACE, 'billing', {
      until: ({ restarts, pods }) => restarts === wanted && pods.ready === 1 && pods.total === 1,
    });
  const { id } = await until(1);
  const probes = { liveness: { exec: { command: ['true'] }, timeoutSeconds: 10 } };
  await probedeck.api('changes', { containerId: id, probes, confirm: true });
  await until(0);

  await goTo(page, 'Changes');
  await page.getByText('diff and log').click();
  await expect(page.getByRole('group', { name: /^Saved log of billing-/ })).toContainText('DATABASE_URL is not set');
  await expectAccessible(page);
});

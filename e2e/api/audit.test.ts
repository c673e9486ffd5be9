import { describe, expect, it } from 'vitest';
import { onTestFinished } from '../../scripts/test-cleanup';
import { runCli } from '../cli/fixtures';
import { HTTP_PROBE, readerRole } from '../support/manifests';
import { deadUrl } from '../support/prometheus';
import { idle, kubeconfigFlags, single, useNamespace } from './fixtures';
import { lab, tokenOf } from './shared-lab';

const ours = useNamespace('audit-ours', [
  idle('web'),
  ...readerRole('auditor'),
  ...readerRole('no-events', ['events']),
  ...readerRole('no-jobs', ['jobs']),
]);
const empty = useNamespace('audit-empty', readerRole('auditor'));
const theirs = useNamespace('audit-theirs', [idle('vault')]);
const measured = useNamespace('audit-measured', [
  single('slow', { env: { DELAY_MS: '2600' }, readinessProbe: { ...HTTP_PROBE, periodSeconds: 3, timeoutSeconds: 3 } }),
]);

async function audit(as, namespaces) {
  const cluster = kubeconfigFlags({ user: { token: tokenOf('admin'), as }, namespace: ours.name });
  const flags = [...cluster, ...namespaces.flatMap((name) => ['-n', name]), '--fail-on', 'none', '-o', 'json'];
  const { status, stdout } = await runCli(['audit', ...flags]).ended;
  const { problems } = JSON.parse(stdout);
  return { status, problems: problems.map(({ message }) => message).join(' ') };
}

describe('an audit of a cluster', () => {
  it.each([
    ['auditor', [ours.name, theirs.name], 'may not list anything in audit-theirs'],
    ['auditor', [theirs.name], 'may not list anything in audit-theirs'],
    ['auditor', [], 'may not read all namespaces'],
    ['no-jobs', [ours.name], 'may not list Jobs in audit-ours'],
    [undefined, [ours.name, 'audit-typo'], 'There is no namespace audit-typo'],
    [undefined, ['audit-typo'], 'There is no namespace audit-typo'],
  ])('as %s in %j does not pass', async (user, namespaces, problem) => {
    expect(await audit(user, namespaces)).toEqual({ status: 2, problems: expect.stringContaining(problem) });
  });

  it.each([
    ['no-events', [ours.name]],
    ['auditor', [ours.name, empty.name]],
    [undefined, [empty.name]],
  ])('as %s in %j passes', async (user, namespaces) => {
    expect(await audit(user, namespaces)).toEqual({ status: 0, problems: '' });
  });

  it('does not pass over an empty namespace that it cannot tell from a mistyped one', async () => {
    const [role, binding] = readerRole('everywhere');
    await ours.apply(
      { ...role, kind: 'ClusterRole' },
      { ...binding, kind: 'ClusterRoleBinding', roleRef: { ...binding.roleRef, kind: 'ClusterRole' } },
    );
    onTestFinished(() => lab.kubectl(['delete', 'clusterrole,clusterrolebinding', 'everywhere-reads']));
    expect(await audit('everywhere', ['audit-typo'])).toEqual({
      status: 2,
      problems:
        'No containers were found in namespace audit-typo, and this user does not have permission to check that it exists.',
    });
  });
});

describe('an audit with metrics', () => {
  const run = async (command, ...flags) => {
    const source = ['--kubeconfig', lab.kubeconfig(), '-n', measured.name];
    const { status, stdout } = await runCli([command, ...source, '-o', 'json', ...flags]).ended;
    return { status, ...JSON.parse(stdout) };
  };

  it('finds a timeout that responses come close to, and offers what `tune` recommends', async () => {
    const probes = { readiness: { timeoutSeconds: 6 } };
    await expect
      .poll(async () => (await run('audit', '--kubelet-metrics')).findings[0])
      .toMatchObject({ rule: 'tight-timeout', severity: 'warning', evidence: expect.any(String), fix: { probes } });
    expect(await run('tune', '--kubelet-metrics')).toMatchObject({ containers: [{ recommended: { probes } }] });
  });

  it('does not pass if they cannot be read', async () => {
    expect(await run('audit', '--prometheus', await deadUrl())).toMatchObject({
      status: 2,
      problems: [{ message: expect.stringContaining('Prometheus') }],
    });
  });
});

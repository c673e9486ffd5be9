import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { sumOf } from '../../lib/model/text/format';
import { HTTP_PROBE } from '../support/manifests';
import { BUILT_CLI } from '../support/probedeck';
import { deadUrl } from '../support/prometheus';
import { single, startProbedeck, useNamespace, useProbedeck } from './fixtures';
import { lab } from './shared-lab';

const QUICK = { ...HTTP_PROBE, initialDelaySeconds: 4, periodSeconds: 1, timeoutSeconds: 1, failureThreshold: 2 };

const namespace = useNamespace('evidence', [
  single('hidden', { env: { BIND: '127.0.0.1', PORT: '8123' }, livenessProbe: QUICK }),
  single('released', { readinessProbe: QUICK }),
]);
const flags = ['--kubeconfig', lab.kubeconfig(), '-n', namespace.name];
const probedeck = useProbedeck(['-n', namespace.name, '--kubelet-metrics']);

it('reads the log and the counters, and `triage` gives the same verdict', async () => {
  const { id, verdict } = await probedeck.container(namespace.name, 'hidden', {
    until: ({ verdict }) =>
      verdict?.cause === 'bound-to-localhost' && verdict.evidence.join().includes('The kubelet counts 0 passed'),
  });
  const triage = async () =>
    JSON.parse((await promisify(execFile)(process.execPath, [BUILT_CLI, 'triage', '-o', 'json', ...flags])).stdout);
  // The node drops an instance's log while it starts the next.
  await expect
    .poll(triage)
    .toMatchObject({ containers: [{ id, verdict: { cause: verdict!.cause, summary: verdict!.summary } }] });
});

it('shows the rollout that the trouble began with, and a command that takes it back', async () => {
  await probedeck.container(namespace.name, 'released', { until: ({ pods }) => pods.ready === 1 });
  await namespace.apply(
    single('released', { image: 'lab.invalid/app:2', env: { STATUS: '500' }, readinessProbe: QUICK }),
  );
  const { verdict } = await probedeck.container(namespace.name, 'released', {
    until: ({ verdict }) => verdict?.rollout,
  });
  expect(verdict!.rollout!.changes).toEqual([
    'image lab.invalid/app:1 → lab.invalid/app:2',
    'env variable STATUS added',
  ]);

  await lab.kubectl(verdict!.rollout!.command.split(' ').slice(1));
  await probedeck.container(namespace.name, 'released', {
    until: ({ image, verdict }) => image.endsWith(':1') && !verdict,
  });
});

it('keeps history when its pods and events are gone, and counts nothing twice across a restart', async () => {
  const { id } = await probedeck.container(namespace.name, 'hidden', { until: ({ restarts }) => restarts > 0 });
  const totals = async () => {
    const { body } = await probedeck.api(`containers/${id}/history?range=15m`);
    return { failures: sumOf(body.failures), terminations: sumOf(body.terminations) };
  };
  await probedeck.halt();
  await probedeck.launch(flags);
  const reported = async () =>
    sumOf((await probedeck.container(namespace.name, 'hidden')).failures.map(({ count }) => count));
  await expect.poll(async () => (await totals()).failures - (await reported())).toBe(0);
  const before = await totals();
  expect(before.terminations).toBeGreaterThan(0);

  await namespace.kubectl('scale', 'deployment/hidden', '--replicas=0');
  await namespace.kubectl('delete', 'events', '--all');
  await probedeck.halt();
  await probedeck.launch(flags);
  await probedeck.container(namespace.name, 'hidden', { until: ({ failures }) => failures.length === 0 });
  const after = await totals();
  expect(after.failures).toBeGreaterThanOrEqual(before.failures);
  expect(after.terminations).toBeGreaterThanOrEqual(before.terminations);
});

it('marks the time in which no server ran as not watched, and no time since', async () => {
  const { id } = await probedeck.container(namespace.name, 'hidden');
  const lastGap = async () => (await probedeck.api(`containers/${id}/history?range=15m`)).body.gaps.at(-1);
  // Until it watches, the last gap reaches to the moment of the answer.
  const untilWatching = () =>
    expect.poll(async () => (await probedeck.api('status')).body.now > (await lastGap()).to).toBe(true);
  await untilWatching();
  const earlier = await lastGap();
  await probedeck.halt();
  await probedeck.launch(flags);
  await untilWatching();
  expect(Date.parse((await lastGap()).from)).toBeGreaterThan(Date.parse(earlier.to));
});

it('says that Prometheus does not answer, and goes on without it', async () => {
  const server = await startProbedeck([...flags, '--prometheus', await deadUrl()]);
  const { id } = await server.container(namespace.name, 'released');
  expect((await server.api(`containers/${id}`)).status).toBe(200);
  await expect
    .poll(async () => (await server.api('status')).body.metrics.problem)
    .toContain('the connection is refused');
});

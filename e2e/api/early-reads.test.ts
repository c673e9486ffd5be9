import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { uidOf, type SourceRecord } from '../../lib/model/kubernetes/records';
import { ClusterSource } from '../../lib/sources/cluster/cluster-source';
import { onTestFinished } from '../../scripts/test-cleanup';
import { app, workload } from '../support/manifests';
import { expiringPages } from './fault-kinds';
import { callLab } from './fault-rig';
import { isOf, startFaultyLink } from './faulty-link';
import { eventually, kubeconfigText, useNamespace } from './fixtures';
import { lab } from './shared-lab';

// At a scheduling gate, a pod has no events but the test's.
const podSpec = { schedulingGates: [{ name: 'example.com/never' }] };
const deployment = (name: string, replicas: number) => workload('Deployment', name, { spec: { replicas }, podSpec });
const namespace = useNamespace('early-reads', [
  deployment('first', 2),
  deployment('quiet', 1),
  deployment('warned', 3),
  { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'withdrawn' }, spec: { ...podSpec, containers: [app()] } },
]);
const CORE = `/api/v1/namespaces/${namespace.name}`;

function report({ metadata: { name, uid } }, type: string) {
  const involvedObject = { kind: 'Pod', namespace: namespace.name, name, uid };
  return callLab('POST', `${CORE}/events`, { metadata: { generateName: name }, involvedObject, type, reason: 'Test' });
}

it('reads the workloads with Warning events ahead of a long list, which has the last word', async () => {
  const pods = await eventually(async () => {
    const { items } = await callLab('GET', `${CORE}/pods`);
    expect(items).toHaveLength(7);
    return items;
  });
  const podOf = (name: string) => pods.find(({ metadata }) => metadata.name.startsWith(name));
  await report(podOf('quiet'), 'Normal');
  await report(podOf('warned'), 'Warning');
  await report(podOf('withdrawn'), 'Warning');
  await report({ metadata: { name: 'long-gone', uid: 'long-gone' } }, 'Warning');

  // Only the first page of each list of pods or Deployments arrives, with two objects.
  const link = await startFaultyLink();
  const isHeld = (request) => (isOf('pods')(request) || isOf('deployments')(request)) && request.query.has('continue');
  const held = link.begin({ only: isHeld, intercept: (_, __, lifted) => lifted.then(() => true) });
  link.begin(expiringPages());
  const kubeconfig = join(lab.dir, 'early-reads.kubeconfig');
  writeFileSync(kubeconfig, kubeconfigText({ cluster: link.cluster }));
  const source = new ClusterSource({ kubeconfig, env: {} }, [namespace.name], []);
  const records = new Map<string, SourceRecord>();
  onTestFinished(() => source.stop());
  source.start({
    upsert: (record) => records.set(uidOf(record), record),
    remove: (uid) => records.delete(uid),
    statusChanged() {},
  });
  const namesOf = (kind: string) =>
    [...records.values()].flatMap(({ ref }) => (ref?.kind === kind ? ref.name.split('-')[0] : [])).sort();

  await expect.poll(() => namesOf('Pod')).toEqual(['first', 'first', 'warned', 'warned', 'warned', 'withdrawn']);
  expect(namesOf('Deployment')).toContain('warned');
  expect(source.status()).toMatchObject({ synced: false });

  // The list begins again, and neither it nor its watch ever has this pod.
  await callLab('DELETE', `${CORE}/pods/withdrawn`);
  held.lift();
  await expect.poll(() => source.status().synced).toBe(true);
  expect(namesOf('Pod')).toEqual(['first', 'first', 'quiet', 'warned', 'warned', 'warned']);
});

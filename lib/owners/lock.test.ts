import { describe, expect, it } from 'vitest';
import { container, object, pod, recordOf, workload } from '@/fixtures/manifests';
import { Inventory } from '../inventory/inventory';
import { lockOf } from './lock';

function lockOfLast(manifests) {
  const inventory = new Inventory('test');
  for (const manifest of manifests) inventory.upsert(recordOf(manifest));
  return lockOf([...inventory.takeChanged()].flatMap((key) => inventory.containersOf(key)).at(-1));
}

const db = workload('StatefulSet', 'db');
const cron = workload('CronJob', 'report');
const mirror = { metadata: { annotations: { 'kubernetes.io/config.mirror': 'a' } }, spec: { nodeName: 'n1' } };

describe('lockOf', () => {
  it.each([
    ['a StatefulSet', [db, pod('db-0', { owner: db })]],
    ['a CronJob with a Job', [cron, workload('Job', 'report-1', { owner: cron })]],
    ['a Deployment that a ConfigMap owns', [workload('Deployment', 'web', { owner: object('v1', 'ConfigMap', 'c') })]],
  ])('leaves %s open', (_, manifests) => {
    expect(lockOfLast(manifests)).toBeNull();
  });

  it.each([
    ['this pod has no owner', [pod('solo')]],
    ['in its manifest on node n1', [pod('etcd', { owner: object('v1', 'Node', 'n1'), ...mirror })]],
    ['admission webhook', [db, pod('db-0', { owner: db, containers: [container(), container({ name: 'proxy' })] })]],
    [
      'Prometheus main (monitoring.coreos.com) owns this StatefulSet',
      [workload('StatefulSet', 'db', { owner: object('monitoring.coreos.com/v1', 'Prometheus', 'main') })],
    ],
    [
      'StatefulSet db (apps.kruise.io) makes these pods',
      [pod('db-0', { owner: object('apps.kruise.io/v1beta1', 'StatefulSet', 'db') })],
    ],
    ['it is gone or may not be read', [pod('db-0', { owner: db })]],
    ["A Job's pod template cannot be changed", [workload('Job', 'once')]],
  ])('says "%s"', (words, manifests) => {
    expect(lockOfLast(manifests)).toContain(words);
  });
});

import { describe, expect, it } from 'vitest';
import { autoscaler, budget, containersWith, ingress, LABELS, service } from '@/fixtures/audits';
import { object, pod, recordOf, workload } from '@/fixtures/manifests';
import { containersIn } from '@/fixtures/scenes';
import { serviceList } from '../sources/slim/related';
import { Inventory } from './inventory';

const around = (objects, kind) => containersWith({}, { around: objects, kind })[0].workload;

function inventoryOf(...namespaces) {
  const inventory = new Inventory('test');
  for (const namespace of namespaces)
    inventory.upsert(recordOf(workload('Deployment', namespace, { metadata: { namespace } })));
  const changed = () => [...inventory.takeChanged()].map((key) => inventory.containersOf(key)[0].workload);
  changed();
  return { inventory, changed };
}

describe("a workload's related objects", () => {
  it('has the Services that select its pods, with their Ingresses', () => {
    const others = [{ app: 'web', tier: 'a' }, { app: 'db' }, {}, { 'pod-template-hash': 'x' }].map((selector, index) =>
      service(1, { selector }, `other-${index}`),
    );
    expect(around([service('http'), ...others, ingress({ serviceName: 'front' })]).services).toEqual([
      {
        name: 'front',
        clusterIp: null,
        hosts: [],
        type: 'ClusterIP',
        ports: [{ name: null, port: 80, target: 'http' }],
        publishesUnready: false,
        headless: false,
        ingresses: ['door'],
      },
    ]);
  });

  it('has a Service that selects one of its pods by a label of the controller', () => {
    const one = (name) => service(1, { selector: { 'statefulset.kubernetes.io/pod-name': name } }, name);
    expect(around([one('web-0'), one('web-db-0')], 'StatefulSet').services).toMatchObject([{ name: 'web-0' }]);
  });

  it.each([
    [{}, 'policy/v1', 1],
    [{}, 'policy/v1beta1', 0],
    [null, 'policy/v1', 0],
    [
      {
        matchExpressions: [
          { key: 'app', operator: 'In', values: ['web'] },
          { key: 'x', operator: 'DoesNotExist' },
        ],
      },
      'policy/v1',
      1,
    ],
    [{ matchLabels: LABELS, matchExpressions: [{ key: 'app', operator: 'NotIn', values: ['web'] }] }, 'policy/v1', 0],
  ])('matches a budget of %j in %s %i times', (selector, apiVersion, count) => {
    expect(around([budget({ selector }, apiVersion)]).budgets).toHaveLength(count);
  });

  it("goes by a pod's labels only where no template can have them", () => {
    const servicesUnder = (owner) =>
      containersIn([pod('p', { owner, metadata: { labels: LABELS } }), service()])[0].workload.services;
    expect(servicesUnder(object('example.com/v1', 'Database', 'db'))).toHaveLength(1);
    expect(servicesUnder(object('apps/v1', 'StatefulSet', 'unseen'))).toBeNull();
  });

  it('tells no Service from none that can be seen', () => {
    const { inventory, changed } = inventoryOf('shop', 'bank');
    inventory.upsert(serviceList('shop'));
    expect(changed()).toMatchObject([{ ref: { name: 'shop' }, services: [] }]);
    inventory.upsert(serviceList());
    expect(changed()).toMatchObject([{ services: [] }, { services: [] }]);
    inventory.remove(serviceList().ref.uid);
    expect(Object.fromEntries(changed().map(({ ref, services }) => [ref.name, services]))).toEqual({
      shop: [],
      bank: null,
    });
  });

  it.each([service(), budget(), autoscaler()])(
    'is joined again in one namespace for a $kind, and not for its status',
    (manifest) => {
      const { inventory, changed } = inventoryOf('shop', 'bank');
      inventory.upsert(recordOf(manifest));
      expect(changed()).toMatchObject([{ ref: { name: 'shop' } }]);
      inventory.upsert(
        recordOf({ ...manifest, metadata: { ...manifest.metadata, resourceVersion: '2' }, status: { n: 1 } }),
      );
      expect(changed()).toEqual([]);
      inventory.remove(manifest.metadata.uid);
      expect(changed()).toMatchObject([{ services: null, budgets: [], autoscalers: [] }]);
    },
  );

  it('keeps no value of a variable', () => {
    const [container] = containersWith({ env: [{ name: 'MODE', value: 'plain-value' }] });
    expect(JSON.stringify(container)).toContain('MODE');
    expect(JSON.stringify(container)).not.toContain('plain-value');
  });
});

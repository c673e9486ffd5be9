import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { container, event, HTTP_PROBE, object, pod, recordOf, workload } from '@/fixtures/manifests';
import { Inventory } from './inventory';

const WEB = 'shop/apps/Deployment/web';
const proxy = container({ name: 'proxy' });
const web = workload('Deployment', 'web');
const set = workload('ReplicaSet', 'web-abc', { owner: web });
const webPod = (name, options) =>
  pod(name, { owner: set, metadata: { labels: { 'pod-template-hash': 'abc' } }, ...options });
const [first, second] = ['web-1', 'web-2'].map((name) => webPod(name, { containers: [container(), proxy] }));
const cron = workload('CronJob', 'report');
const job = workload('Job', 'report-1', { owner: cron });
const gone = event('e0', pod('web-abc-gone'), 'app');
const events = [
  gone,
  event('e1', first, 'app'),
  event('e2', first, 'proxy'),
  event('e3', first),
  event('e4', second, 'app'),
];
const CLUSTER = [web, set, first, second, cron, job, pod('report-1-a', { owner: job }), pod('solo'), ...events];
const anyOrder = fc.shuffledSubarray(CLUSTER, { minLength: CLUSTER.length });

function inventoryOf(manifests, sourceKey = 'test') {
  const inventory = new Inventory(sourceKey);
  for (const manifest of manifests) inventory.upsert(recordOf(manifest));
  return inventory;
}

/** The containers of every workload that the inventory has reported as changed. */
function rowsOf(inventory) {
  return [...inventory.takeChanged()].sort().flatMap((key) => inventory.containersOf(key));
}

const rows = (...manifests) => rowsOf(inventoryOf(manifests));

describe('Inventory', () => {
  it('makes one row for each container of each topmost workload', () => {
    expect(
      rows(...CLUSTER).map(({ workload, spec, injected, replicas }) => [
        workload.chain.map(({ ref }) => ref.kind).join(' → '),
        spec.name,
        injected,
        replicas.length,
      ]),
    ).toEqual([
      ['Pod', 'app', false, 1],
      ['ReplicaSet → Deployment', 'app', false, 2],
      ['ReplicaSet → Deployment', 'proxy', true, 2],
      ['Job → CronJob', 'app', false, 1],
    ]);
  });

  it('gives the same containers whatever the order of records, and however often they come', () => {
    fc.assert(
      fc.property(anyOrder, fc.shuffledSubarray(CLUSTER), (order, again) => {
        expect(rows(...order, ...again)).toEqual(rows(...CLUSTER));
      }),
      { seed: 1 },
    );
  });

  it('is, after a removal, as if the record had never come, and reports each workload that this changed', () => {
    fc.assert(
      fc.property(anyOrder, fc.shuffledSubarray(CLUSTER), (order, removed) => {
        const inventory = inventoryOf(order);
        const view = new Map();
        const refresh = () => inventory.takeChanged().forEach((key) => view.set(key, inventory.containersOf(key)));
        refresh();
        for (const { metadata } of removed) inventory.remove(metadata.uid);
        refresh();
        expect([...view.keys()].sort().flatMap((key) => view.get(key))).toEqual(
          rows(...CLUSTER.filter((manifest) => !removed.includes(manifest))),
        );
      }),
      { seed: 1, examples: [[CLUSTER, CLUSTER]] },
    );
  });

  it('reports only the workload that a record touches, and only once', () => {
    const inventory = inventoryOf(CLUSTER);
    inventory.takeChanged();
    inventory.upsert(recordOf(event('e5', first, 'app')));
    expect([...inventory.takeChanged()]).toEqual([WEB]);
    expect([...inventory.takeChanged()]).toEqual([]);
  });

  it("gives a replica its own container's events and its pod's, and not those of a former pod of that name", () => {
    const former = pod('web-1', { metadata: { uid: 'former' } });
    const found = inventoryOf([...CLUSTER, event('e5', former, 'app')])
      .containersOf(WEB)
      .map(({ replicas }) => replicas.map(({ events }) => events.map(({ name }) => name).join()));
    expect(found).toEqual([
      ['e1,e3', 'e4'],
      ['e2,e3', ''],
    ]);
  });

  it('finds the Deployment of a pod whose ReplicaSet cannot be seen', () => {
    expect(rows(webPod('web-1'))).toMatchObject([{ id: rows(web)[0].id, workload: { record: null } }]);
  });

  it('keeps a node that was replaced under its name when the old one is removed', () => {
    const node = (uid) => object('v1', 'Node', 'n1', { metadata: { uid } });
    const inventory = inventoryOf([node('old'), node('new')]);
    inventory.remove('old');
    expect(inventory.node('n1').uid).toBe('new');
    inventory.remove('new');
    expect(inventory.node('n1')).toBeUndefined();
  });
});

describe('identity', () => {
  it.each([
    ['a new image', { containers: [container({ image: 'web:2.0.0' })] }, false],
    ['a new probe', { containers: [container({ startupProbe: HTTP_PROBE })] }, true],
    ['being recreated', { metadata: { uid: 'again' } }, true],
  ])('keeps the id through %s', (_, options, revisionMoves) => {
    const [[before], [after]] = [rows(web), rows(workload('Deployment', 'web', options))];
    expect(after.id).toBe(before.id);
    expect(after.revision !== before.revision).toBe(revisionMoves);
  });

  it('gives another id in another source', () => {
    expect(rowsOf(inventoryOf([web], 'other'))[0].id).not.toBe(rows(web)[0].id);
  });
});

describe('outdated pods', () => {
  const isOutdated = (...manifests) => rows(...manifests)[0].replicas[0].outdated;
  const edited = (fields) => workload('Deployment', 'web', { containers: [container(fields)] });

  it.each([
    [{}, false, false],
    [{ livenessProbe: { ...HTTP_PROBE, timeoutSeconds: 3 } }, true, true],
    [{ livenessProbe: { ...HTTP_PROBE, terminationGracePeriodSeconds: 5 } }, true, true],
    [{ livenessProbe: undefined }, true, true],
    [{ env: [{ name: 'A' }] }, true, false],
  ])('after an edit of %j: %s by the ReplicaSet, %s by the probes alone', (fields, withSet, withoutSet) => {
    expect(isOutdated(edited(fields), set, webPod('web-1'))).toBe(withSet);
    expect(isOutdated(edited(fields), webPod('web-1'))).toBe(withoutSet);
  });

  it.each([
    ['db-2', 2, false],
    ['db-1', 2, true],
    ['db-1', 1, false],
  ])("trusts a StatefulSet's revision only once it is observed: %s at generation %i", (hash, observed, outdated) => {
    const status = { updateRevision: 'db-2', observedGeneration: observed };
    const db = workload('StatefulSet', 'db', { metadata: { generation: 2 }, status });
    const member = pod('db-0', { owner: db, metadata: { labels: { 'controller-revision-hash': hash } } });
    expect(isOutdated(db, member)).toBe(outdated);
  });

  it('does not take the extra container of an outdated pod for an injected one', () => {
    expect(rows(edited({ image: 'web:2.0.0' }), set, first).map(({ spec }) => spec.name)).toEqual(['app']);
  });
});

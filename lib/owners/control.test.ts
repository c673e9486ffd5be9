import { describe, expect, it } from 'vitest';
import { container, HTTP_PROBE, object, pod, recordOf, workload } from '@/fixtures/manifests';
import { containersIn } from '@/fixtures/scenes';
import { Inventory } from '../inventory/inventory';
import { firstViolation } from '../model/probe/limits';

const controlOf = (...manifests) => containersIn(manifests).at(-1).control;
const db = workload('StatefulSet', 'db');
const cron = workload('CronJob', 'report');
const ceph = object('ceph.rook.io/v1', 'CephCluster', 'store');
const mirror = { metadata: { annotations: { 'kubernetes.io/config.mirror': 'a' } }, spec: { nodeName: 'n1' } };
const madeBy = (owner, name, fields, metadata) =>
  workload('Deployment', 'made', { owner, metadata, containers: [container({ name, ...fields })] });
const injected = (name, annotations, owner = db) =>
  pod('db-0', { owner, metadata: { annotations }, containers: [container(), container({ name })] });
const custom = (apiVersion, kind, spec) => ({ ...workload(kind, 'web', { spec }), apiVersion });

describe('controlOf', () => {
  it.each([
    ['StatefulSet', null, [db, pod('db-0', { owner: db })]],
    ['CronJob', null, [cron, workload('Job', 'report-1', { owner: cron })]],
    ['Deployment', null, [madeBy(object('v1', 'ConfigMap', 'c'), 'app')]],
    ['CephCluster', null, [madeBy(ceph, 'mon')]],
    ['Deployment', 'CephCluster', [madeBy(ceph, 'watch-active')]],
    ['Deployment', 'CephCluster', [madeBy(ceph, 'mon', {}, { labels: { mon_canary: 'true' } })]],
    ['Deployment', 'Cluster', [madeBy(object('example.com/v1', 'Cluster', 'c'), 'postgres')]],
    [
      'CephCluster',
      'Storage',
      [
        object('ceph.rook.io/v1', 'CephCluster', 'store', { owner: object('example.com/v1', 'Storage', 's') }),
        madeBy(ceph, 'mon'),
      ],
    ],
  ])('sends a change to the %s, overruled by %s', (kind, overruledBy, manifests) => {
    const { locked, destination } = controlOf(...manifests);
    expect([locked, destination.target.kind, destination.overruledBy?.kind ?? null]).toEqual([null, kind, overruledBy]);
  });

  it.each([
    ['this pod has no owner', [pod('solo')]],
    ['in its manifest on node n1', [pod('etcd', { owner: object('v1', 'Node', 'n1'), ...mirror })]],
    ['admission webhook', [db, injected('proxy')]],
    ['Istio injects', [db, injected('istio-proxy', { 'sidecar.istio.io/status': '{}' })]],
    [
      'Istio injects',
      [injected('istio-proxy', { 'sidecar.istio.io/status': '{}' }, object('postgresql.cnpg.io/v1', 'Cluster', 'c'))],
    ],
    [
      'OpenTelemetryCollector ops/traces',
      [db, injected('otc-container', { 'sidecar.opentelemetry.io/injected': 'ops.traces' })],
    ],
    [
      'StatefulSet db (apps.kruise.io) creates these pods',
      [pod('db-0', { owner: object('apps.kruise.io/v1beta1', 'StatefulSet', 'db') })],
    ],
    ['it was deleted or you do not have permission', [pod('db-0', { owner: db })]],
    ["A Job's pod template cannot be changed", [workload('Job', 'once')]],
    ['in place only', [custom('apps.kruise.io/v1alpha1', 'CloneSet', { updateStrategy: { type: 'InPlaceOnly' } })]],
    ['Knative Service web has no field', [madeBy(object('serving.knative.dev/v1', 'Revision', 'r'), 'queue-proxy')]],
  ])('says "%s"', (words, manifests) => {
    const revision = object('serving.knative.dev/v1', 'Revision', 'r', {
      metadata: { labels: { 'serving.knative.dev/service': 'web' } },
    });
    expect(controlOf(...manifests, revision).locked).toContain(words);
  });

  it.each([
    ['kafka.strimzi.io/v1', 'Kafka', 'kafka', { liveness: null }, 'cannot be removed'],
    ['kafka.strimzi.io/v1', 'Kafka', 'kafka', { startup: HTTP_PROBE }, 'no field'],
    ['kafka.strimzi.io/v1', 'Kafka', 'kafka', { liveness: { terminationGracePeriodSeconds: 5 } }, 'no field for it'],
    ['ceph.rook.io/v1', 'CephFilesystem', 'mds', { startup: {} }, 'no startup command'],
    ['ceph.rook.io/v1', 'CephObjectStore', 'rgw', { liveness: { timeoutSeconds: 2 } }, 'on purpose'],
    ['opentelemetry.io/v1beta1', 'OpenTelemetryCollector', 'otc-container', { readiness: {} }, 'health_check'],
    ['monitoring.coreos.com/v1', 'Prometheus', 'prometheus', { liveness: null }, 'cannot be removed'],
    ['monitoring.coreos.com/v1', 'Alertmanager', 'alertmanager', { startup: HTTP_PROBE }, undefined],
    ['rabbitmq.com/v1beta1', 'RabbitmqCluster', 'rabbitmq', { liveness: null }, undefined],
    ['ceph.rook.io/v1', 'CephCluster', 'mon', { liveness: null, startup: { periodSeconds: 5 } }, undefined],
  ])('in %s %s, for %s, holds %j against: %s', (apiVersion, kind, name, edits, why) => {
    const [{ control, spec }] = containersIn([madeBy(object(apiVersion, kind, 'it'), name)]);
    expect(firstViolation(control.destination.limits, spec.probes, edits)).toEqual(why && expect.stringContaining(why));
  });

  it("follows a change in the owner's markers, and passes over its status writes", () => {
    const inventory = new Inventory('test');
    const deployers = () =>
      [...inventory.takeChanged()]
        .flatMap((key) => inventory.containersOf(key))
        .map(({ control }) => control.destination.deployer?.tool);
    for (const manifest of [madeBy(ceph, 'mon'), ceph]) inventory.upsert(recordOf(manifest));
    expect(deployers()).toEqual([undefined]);
    inventory.upsert(recordOf({ ...ceph, status: { phase: 'Ready' } }));
    expect(deployers()).toEqual([]);
    inventory.upsert(
      recordOf(
        object(ceph.apiVersion, ceph.kind, 'store', {
          metadata: { annotations: { 'meta.helm.sh/release-name': 'ceph' } },
        }),
      ),
    );
    expect(deployers()).toEqual(['helm']);
  });

  it('ends a chain of owners that goes round in a circle', () => {
    const looped = object(ceph.apiVersion, ceph.kind, 'store', { owner: ceph });
    expect(controlOf(looped, madeBy(ceph, 'mon')).destination.target.kind).toBe('CephCluster');
  });

  it.each([
    [{ ...HTTP_PROBE, httpGet: { ...HTTP_PROBE.httpGet, scheme: 'HTTP' }, periodSeconds: 10 }, false],
    [{ ...HTTP_PROBE, periodSeconds: 5 }, true],
  ])("takes a Rollout's pod with %j for outdated: %s", (livenessProbe, outdated) => {
    const rollout = custom('argoproj.io/v1alpha1', 'Rollout');
    const set = workload('ReplicaSet', 'web-1', { owner: rollout, containers: [container({ livenessProbe })] });
    const [{ replicas }] = containersIn([
      rollout,
      set,
      pod('web-1-a', { owner: set, containers: [container({ livenessProbe })] }),
    ]);
    expect(replicas).toMatchObject([{ outdated }]);
  });
});

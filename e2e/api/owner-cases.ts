// One resource of each kind of owner, an edit to a container that it makes, and the field that the edit must set.
import { expect } from 'vitest';
import { app, workload } from '../support/manifests';

type Fields = Record<string, unknown>;

export interface OwnerCase {
  /** Also the name of the resource. */
  name: string;
  apiVersion: string;
  kind: string;
  spec: Fields;
  /** What the operator makes. Absent where the resource is the workload itself. */
  makes?: 'Deployment' | 'StatefulSet' | 'Pod';
  /** Its name, where that matters. */
  workload?: string;
  container: string;
  edit: Fields;
  /** The keys of the spec that change, as they must be afterwards. */
  expected: Fields;
}

/** As each operator is taken to have generated it. */
export const LIVE = {
  exec: { command: ['true'] },
  initialDelaySeconds: 60,
  periodSeconds: 10,
  timeoutSeconds: 5,
  failureThreshold: 3,
  successThreshold: 1,
};

const slower = { timeoutSeconds: 8 };
const liveness = { liveness: slower };
const readiness = { readiness: slower };
const whole = { ...LIVE, ...slower };
const numbers = { ...whole, exec: undefined };
const pool = { replicated: { size: 3 } };
const ceph = { cephVersion: { image: 'example.com/ceph:1' }, mon: { count: 3 } };
const sidecar = { name: 'auth', image: 'example.com/auth:1', env: [{ name: 'KEY', value: 'env-value' }] };
const listeners = [{ name: 'plain', port: 9092, type: 'internal', tls: false }];
const pod = (...containers: Fields[]): Fields => ({ spec: { containers } });

const rook = { apiVersion: 'ceph.rook.io/v1', makes: 'Deployment' } as const;
const monitoring = { apiVersion: 'monitoring.coreos.com/v1', makes: 'StatefulSet' } as const;
const strimzi = { apiVersion: 'kafka.strimzi.io/v1', makes: 'Deployment' } as const;

export const KAFKA = { listeners };

/** A kind that holds a plain pod template. */
function templated(apiVersion: string, kind: string, spec: Fields): OwnerCase {
  const name = kind.toLowerCase();
  const of = (livenessProbe: Fields): Fields =>
    workload(kind, name, { containers: [sidecar, app({ livenessProbe, ports: [] })] }).spec as Fields;
  const probe = { httpGet: { port: 8080 } };
  const expected = { template: of({ ...probe, ...slower }).template };
  return { name, apiVersion, kind, spec: { ...of(probe), ...spec }, container: 'app', edit: liveness, expected };
}

export const OWNER_CASES: OwnerCase[] = [
  {
    ...rook,
    name: 'mon',
    kind: 'CephCluster',
    spec: ceph,
    container: 'mon',
    edit: { ...liveness, startup: { failureThreshold: 9 } },
    expected: {
      healthCheck: {
        livenessProbe: { mon: { probe: slower } },
        startupProbe: { mon: { probe: { failureThreshold: 9 } } },
      },
    },
  },
  {
    ...rook,
    name: 'mgr',
    kind: 'CephCluster',
    spec: {
      ...ceph,
      healthCheck: { livenessProbe: { mgr: { disabled: true }, osd: { probe: { periodSeconds: 7 } } } },
    },
    container: 'mgr',
    edit: liveness,
    expected: { healthCheck: { livenessProbe: { mgr: { probe: slower }, osd: { probe: { periodSeconds: 7 } } } } },
  },
  {
    ...rook,
    name: 'osd',
    kind: 'CephCluster',
    spec: { ...ceph, healthCheck: {} },
    container: 'osd',
    edit: { liveness: null },
    expected: { healthCheck: { livenessProbe: { osd: { disabled: true } } } },
  },
  {
    ...rook,
    name: 'nfs',
    kind: 'CephNFS',
    spec: { server: { active: 1 } },
    container: 'nfs-ganesha',
    edit: liveness,
    expected: { server: { active: 1, livenessProbe: { probe: slower } } },
  },
  {
    ...rook,
    name: 'mds',
    kind: 'CephFilesystem',
    spec: { metadataPool: pool, dataPools: [pool], metadataServer: { activeCount: 1 } },
    container: 'mds',
    edit: liveness,
    expected: { metadataServer: { activeCount: 1, livenessProbe: { probe: slower } } },
  },
  {
    ...rook,
    name: 'rgw',
    kind: 'CephObjectStore',
    spec: { metadataPool: pool, dataPool: pool, gateway: { port: 80 } },
    container: 'rgw',
    edit: readiness,
    expected: { healthCheck: { readinessProbe: { probe: slower } } },
  },
  {
    ...monitoring,
    name: 'metrics',
    kind: 'Prometheus',
    spec: { containers: [sidecar] },
    container: 'prometheus',
    edit: { ...liveness, ...readiness },
    expected: { containers: [sidecar, { name: 'prometheus', livenessProbe: slower, readinessProbe: slower }] },
  },
  {
    ...monitoring,
    name: 'alerts',
    kind: 'Alertmanager',
    spec: { containers: [{ name: 'alertmanager', livenessProbe: { periodSeconds: 7 } }] },
    container: 'alertmanager',
    edit: { liveness: { exec: null, tcpSocket: { port: 9093 } } },
    expected: {
      containers: [{ name: 'alertmanager', livenessProbe: { periodSeconds: 7, tcpSocket: { port: 9093 } } }],
    },
  },
  {
    ...strimzi,
    name: 'topics',
    kind: 'Kafka',
    spec: { kafka: KAFKA, entityOperator: { topicOperator: {}, userOperator: {} } },
    container: 'topic-operator',
    edit: liveness,
    expected: { entityOperator: { topicOperator: { livenessProbe: numbers }, userOperator: {} } },
  },
  {
    ...strimzi,
    name: 'pipes',
    kind: 'KafkaConnect',
    spec: {
      replicas: 1,
      bootstrapServers: 'kafka:9092',
      groupId: 'pipes',
      configStorageTopic: 'config',
      statusStorageTopic: 'status',
      offsetStorageTopic: 'offsets',
    },
    container: 'pipes-connect',
    edit: readiness,
    expected: { readinessProbe: numbers },
  },
  {
    name: 'orders',
    apiVersion: 'postgresql.cnpg.io/v1',
    kind: 'Cluster',
    makes: 'Pod',
    spec: { instances: 3, storage: { size: '1Gi' }, probes: { startup: { type: 'streaming', maximumLag: '16Mi' } } },
    container: 'postgres',
    edit: { startup: { periodSeconds: 20 } },
    expected: {
      probes: expect.objectContaining({
        startup: { type: 'streaming', maximumLag: '16Mi', periodSeconds: 20, failureThreshold: 3 },
      }),
    },
  },
  {
    name: 'a-es-b',
    apiVersion: 'elasticsearch.k8s.elastic.co/v1',
    kind: 'Elasticsearch',
    makes: 'StatefulSet',
    workload: 'a-es-b-es-hot-data',
    spec: {
      version: '8.17.0',
      nodeSets: [
        { name: 'data', count: 3 },
        { name: 'hot-data', count: 2 },
      ],
    },
    container: 'elasticsearch',
    edit: readiness,
    expected: {
      nodeSets: [
        { name: 'data', count: 3 },
        { name: 'hot-data', count: 2, podTemplate: pod({ name: 'elasticsearch', readinessProbe: whole }) },
      ],
    },
  },
  {
    name: 'charts',
    apiVersion: 'kibana.k8s.elastic.co/v1',
    kind: 'Kibana',
    makes: 'Deployment',
    spec: { version: '8.17.0', podTemplate: pod(sidecar) },
    container: 'kibana',
    edit: readiness,
    expected: { podTemplate: pod(sidecar, { name: 'kibana', readinessProbe: whole }) },
  },
  {
    name: 'queue',
    apiVersion: 'rabbitmq.com/v1beta1',
    kind: 'RabbitmqCluster',
    makes: 'StatefulSet',
    spec: { replicas: 3 },
    container: 'rabbitmq',
    edit: readiness,
    expected: { override: { statefulSet: { spec: { template: pod({ name: 'rabbitmq', readinessProbe: whole }) } } } },
  },
  {
    name: 'traces',
    apiVersion: 'opentelemetry.io/v1beta1',
    kind: 'OpenTelemetryCollector',
    makes: 'Deployment',
    spec: { config: { receivers: {}, exporters: {}, service: { pipelines: {} } } },
    container: 'otc-container',
    edit: { liveness: { initialDelaySeconds: 0 } },
    expected: { livenessProbe: { initialDelaySeconds: 0 } },
  },
  templated('argoproj.io/v1alpha1', 'Rollout', { strategy: { canary: {} } }),
  templated('apps.kruise.io/v1alpha1', 'CloneSet', {}),
  templated('apps.openshift.io/v1', 'DeploymentConfig', { selector: { app: 'deploymentconfig' } }),
];

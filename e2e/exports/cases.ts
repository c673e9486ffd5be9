import { app, awkwardProbes, change, deployment, HTTP, resource, undoOf, WITH_SECRET, type Change } from './changes';

const SLOWER = { liveness: { timeoutSeconds: 5 } };
const TO_TCP = { readiness: { httpGet: null, tcpSocket: { port: 8080 } } };
const pod = { spec: { containers: [app()] } };
const withSidecars = {
  initContainers: [{ name: 'migrate', image: 'db:1' }, app({ name: 'proxy', restartPolicy: 'Always' })],
  containers: [app(), app({ name: 'exporter' })],
};

/** Of one Deployment's only container, so that every format that has whole probes can hold them. */
export const SIMPLE: Change[] = [
  change(deployment('timing'), { liveness: { timeoutSeconds: 5, initialDelaySeconds: 20 } }),
  change(
    deployment('cleared', {
      containers: [app({ livenessProbe: { ...HTTP, initialDelaySeconds: 9, periodSeconds: 3 } })],
    }),
    {
      liveness: { initialDelaySeconds: null, periodSeconds: null },
    },
  ),
  change(deployment('path'), { readiness: { httpGet: { path: '/ready', scheme: 'HTTPS' }, successThreshold: 2 } }),
  change(deployment('numbered'), { liveness: { httpGet: { port: 8081 } } }),
  change(deployment('to-tcp'), TO_TCP),
  change(deployment('to-grpc'), { liveness: { httpGet: null, grpc: { port: 9090 } } }),
  change(deployment('command', { containers: [app({ livenessProbe: { exec: { command: ['a', 'b', 'c'] } } })] }), {
    liveness: { exec: { command: ['d'] } },
  }),
  change(deployment('added', { containers: [app({ readinessProbe: undefined })] }), {
    readiness: { tcpSocket: { port: 'http' } },
  }),
  change(deployment('removed'), { liveness: null }),
  change(change(deployment('twice.over'), SLOWER), { liveness: { periodSeconds: 20 }, ...TO_TCP }),
];

export const STARTUP = change(deployment('startup'), { startup: { ...HTTP, failureThreshold: 30 } });

export const AWKWARD = awkwardProbes(10).map((probe, index) =>
  change(deployment(`text-${index}`), { liveness: { httpGet: null, ...probe } }),
);

export const KEEPS_SECRET = change(
  deployment('keeps-secret', { containers: [app({ livenessProbe: WITH_SECRET })] }),
  SLOWER,
);
export const ADDS_SECRET = change(deployment('adds-secret'), { liveness: WITH_SECRET });

export const SIDECARS = [{ container: 'exporter' }, { container: 'proxy', role: 'sidecar' as const }].reduce(
  (earlier, options) => change(earlier, TO_TCP, options),
  change(deployment('sidecars', withSidecars), SLOWER),
);

export const BUILT_IN: Change[] = [
  SIDECARS,
  change(deployment('second', withSidecars), SLOWER, { container: 'exporter' }),
  change(resource('apps/v1', 'StatefulSet', 'db', { template: pod }), TO_TCP),
  change(resource('apps/v1', 'DaemonSet', '1st-agent', { template: pod }), SLOWER),
  change(resource('batch/v1', 'CronJob', 'report', { jobTemplate: { spec: { template: pod } } }), SLOWER),
  change(resource('batch/v1', 'Job', 'once', { template: pod }), SLOWER),
  change(resource('v1', 'ReplicationController', 'old', { template: pod }), SLOWER),
  change(resource('v1', 'Pod', 'bare', pod.spec), SLOWER),
];

const OWN = { httpGet: { path: '/-/healthy', port: 'web' }, periodSeconds: 5, timeoutSeconds: 3 };
const ofOperator = (container: string) => ({ container, live: { liveness: OWN, readiness: OWN } });
const prometheus = (name: string, spec = {}) => resource('monitoring.coreos.com/v1', 'Prometheus', name, spec);
const ceph = (name: string, spec = {}) =>
  resource('ceph.rook.io/v1', 'CephCluster', name, { mon: { count: 3 }, ...spec });
const OAUTH = { name: 'oauth', image: 'oauth:1', env: [{ name: 'A', value: 'b' }] };

export const ROOK = change(change(ceph('ceph'), SLOWER, ofOperator('mon')), { liveness: null }, ofOperator('mgr'));
export const PROMETHEUS = change(
  change(prometheus('fresh'), SLOWER, ofOperator('prometheus')),
  { readiness: { timeoutSeconds: 1 } },
  ofOperator('config-reloader'),
);
export const KAFKA = change(
  resource('kafka.strimzi.io/v1', 'Kafka', 'bus', { kafka: { version: '4.1.0' } }),
  SLOWER,
  ofOperator('kafka'),
);
export const ROLLOUT = change(
  resource('argoproj.io/v1alpha1', 'Rollout', 'canary', { template: { spec: withSidecars } }),
  { ...TO_TCP, liveness: null, startup: { exec: { command: ['true'] } } },
  { container: 'exporter' },
);

export const CUSTOM: Change[] = [
  ROOK,
  change(ceph('off', { healthCheck: { livenessProbe: { osd: { disabled: true } } } }), SLOWER, ofOperator('osd')),
  KAFKA,
  PROMETHEUS,
  change(prometheus('appended', { containers: [OAUTH] }), SLOWER, ofOperator('prometheus')),
  change(
    prometheus('listed', { containers: [OAUTH, { name: 'prometheus', livenessProbe: { periodSeconds: 7 } }] }),
    SLOWER,
    ofOperator('prometheus'),
  ),
  ROLLOUT,
  change(
    resource('elasticsearch.k8s.elastic.co/v1', 'Elasticsearch', 'logs', {
      nodeSets: [
        { name: 'master', count: 3 },
        { name: 'data', count: 5 },
      ],
    }),
    { readiness: { timeoutSeconds: 9 } },
    { ...ofOperator('elasticsearch'), workload: 'logs-es-data' },
  ),
];

/** What is left of its entry is harmless, and may have been added to. */
export const UNDONE: Change = {
  ...undoOf(change(prometheus('undone'), SLOWER, ofOperator('prometheus'))),
  result: prometheus('undone', { containers: [{ name: 'prometheus' }] }),
};

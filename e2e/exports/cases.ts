import fc from 'fast-check';
import { handlerTypeOf } from '../../lib/model/probe/probe';
import type { ProbeEdit } from '../../lib/model/probe/probe-edit';
import {
  app,
  awkwardProbes,
  change,
  deployment,
  HTTP,
  resource,
  undoOf,
  WITH_SECRET,
  type Change,
  type Source,
} from './changes';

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

const slowerKafka = (name: string) =>
  change(resource('kafka.strimzi.io/v1', 'Kafka', name, { kafka: { version: '4.1.0' } }), SLOWER, ofOperator('kafka'));
const undonePrometheus = (name: string) => undoOf(change(prometheus(name), SLOWER, ofOperator('prometheus')));

/** Each undo takes away the parents that its change created. */
export const UNDONE: Change[] = [
  undonePrometheus('undone'),
  change(undonePrometheus('other'), { readiness: { periodSeconds: 9 } }, ofOperator('prometheus')),
  undoOf(undonePrometheus('redone')),
  undoOf(slowerKafka('undone')),
  { ...undoOf(slowerKafka('adopted')), source: slowerKafka('adopted').result },
  change(undoOf(slowerKafka('again')), { liveness: { periodSeconds: 9 } }, ofOperator('kafka')),
];

const NO_HANDLER = { httpGet: null, tcpSocket: null, grpc: null, exec: null };
const MOVES: (ProbeEdit | null | 'undo')[] = [
  'undo',
  'undo',
  null,
  { timeoutSeconds: 5 },
  { timeoutSeconds: null, initialDelaySeconds: null },
  { periodSeconds: 20, initialDelaySeconds: 7 },
  { ...NO_HANDLER, httpGet: { path: '/live', port: 'http' } },
  { ...NO_HANDLER, httpGet: { path: '/', port: 8081, scheme: 'HTTPS', httpHeaders: [{ name: 'Accept', value: 'a' }] } },
  { ...NO_HANDLER, tcpSocket: { port: 'http' } },
  { ...NO_HANDLER, grpc: { port: 9090, service: 'cart' } },
  { ...NO_HANDLER, exec: { command: ['true'] } },
];

/** Seeded runs of edits and undos. The source of each is the object as it was at some point of the run. */
export function sequences(count: number, make: (name: string) => Source = deployment): Change[] {
  const move = fc.tuple(fc.constantFrom('liveness', 'liveness', 'readiness'), fc.constantFrom(...MOVES));
  const runs = fc.sample(fc.tuple(fc.array(move, { minLength: 2, maxLength: 6 }), fc.nat()), {
    seed: 1,
    numRuns: count,
  });
  return runs.map(([moves, adopted], index) => {
    const source = make(`run-${index}`);
    const states = [change(source, { liveness: { failureThreshold: 4 } })];
    for (const [type, edit] of moves) {
      const last = states.at(-1)!;
      const next = edit === 'undo' ? undoOf(last) : change(last, { [type]: edit });
      const probe = next.steps.at(-1)!.after[type];
      if (!probe || handlerTypeOf(probe)) states.push(next);
    }
    const sources = [source, source, ...states.map(({ result }) => result)];
    return { ...states.at(-1)!, source: sources[adopted % sources.length]! };
  });
}

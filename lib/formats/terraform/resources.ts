import { PROBE_TYPES, probeKey } from '../../model/probe/probe';
import { PROBE } from './probe-block';
import {
  block,
  blocks,
  FLAG,
  ifWritten,
  MAP,
  NUMBER,
  PORT,
  TEXT,
  textOr,
  TEXTS,
  type FieldSchema,
  type BlockSchema,
} from './shape';

// As much of each resource as the inventory and the audit read.

// A port whose protocol is unknown may be one that a probe can call.
const PROTOCOL: FieldSchema = { kind: 'hint' };

const CONTAINER: BlockSchema = {
  name: textOr(''),
  image: TEXT,
  imagePullPolicy: TEXT,
  restartPolicy: TEXT,
  command: TEXTS,
  args: TEXTS,
  env: blocks('env', { name: textOr(''), value: TEXT, valueFrom: ifWritten(block({})) }),
  lifecycle: block({ preStop: block({ exec: block({ command: TEXTS }) }) }),
  ports: blocks('port', { name: TEXT, containerPort: PORT, protocol: PROTOCOL }),
  resources: block({ requests: MAP, limits: MAP }),
  ...Object.fromEntries(
    PROBE_TYPES.map((type): [string, FieldSchema] => [probeKey(type), { kind: 'probe', shape: PROBE }]),
  ),
};

const POD: BlockSchema = {
  containers: blocks('container', CONTAINER),
  initContainers: ifWritten(blocks('init_container', CONTAINER)),
  restartPolicy: TEXT,
  hostNetwork: FLAG,
  terminationGracePeriodSeconds: NUMBER,
};

export const LABELS: BlockSchema = { labels: MAP, annotations: MAP };

const template = (pod: BlockSchema): FieldSchema => block({ metadata: block(LABELS), spec: block(pod) });

const SELECTOR = block({
  matchLabels: MAP,
  matchExpressions: blocks('match_expressions', { key: TEXT, operator: TEXT, values: TEXTS }),
});

const STRATEGY: BlockSchema = {
  type: TEXT,
  rollingUpdate: block({ maxSurge: NUMBER, maxUnavailable: NUMBER, partition: NUMBER }),
};

const REPLICATED: BlockSchema = {
  replicas: NUMBER,
  minReadySeconds: NUMBER,
  selector: SELECTOR,
  template: template(POD),
};

export const DEPLOYMENT: BlockSchema = {
  ...REPLICATED,
  paused: FLAG,
  progressDeadlineSeconds: NUMBER,
  strategy: block(STRATEGY),
};

// Kubernetes has no default that a Job may use, so the provider supplies one.
const JOB: BlockSchema = { template: template({ ...POD, restartPolicy: textOr('Never') }) };

const BACKEND = block({ service: block({ name: TEXT }), serviceName: TEXT });

export interface ResourceType {
  /** Of its Terraform type, without `kubernetes_` and the version. */
  names: string[];
  apiVersion: string;
  kind: string;
  spec: BlockSchema;
}

export const RESOURCES: ResourceType[] = [
  { names: ['deployment'], apiVersion: 'apps/v1', kind: 'Deployment', spec: DEPLOYMENT },
  {
    names: ['stateful_set'],
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    spec: { ...REPLICATED, serviceName: TEXT, podManagementPolicy: TEXT, updateStrategy: block(STRATEGY) },
  },
  {
    names: ['daemonset', 'daemon_set'],
    apiVersion: 'apps/v1',
    kind: 'DaemonSet',
    spec: { selector: SELECTOR, template: template(POD), updateStrategy: block(STRATEGY, 'strategy') },
  },
  {
    names: ['replication_controller'],
    apiVersion: 'v1',
    kind: 'ReplicationController',
    spec: { ...REPLICATED, selector: MAP },
  },
  { names: ['job'], apiVersion: 'batch/v1', kind: 'Job', spec: JOB },
  { names: ['cron_job'], apiVersion: 'batch/v1', kind: 'CronJob', spec: { jobTemplate: block({ spec: block(JOB) }) } },
  { names: ['pod'], apiVersion: 'v1', kind: 'Pod', spec: POD },
  {
    names: ['service'],
    apiVersion: 'v1',
    kind: 'Service',
    spec: {
      type: TEXT,
      clusterIP: { kind: 'text', name: 'cluster_ip' },
      publishNotReadyAddresses: FLAG,
      selector: MAP,
      ports: blocks('port', { name: TEXT, port: PORT, targetPort: PORT, protocol: PROTOCOL }),
    },
  },
  {
    names: ['pod_disruption_budget'],
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    spec: { minAvailable: NUMBER, maxUnavailable: NUMBER, selector: SELECTOR, unhealthyPodEvictionPolicy: TEXT },
  },
  {
    names: ['horizontal_pod_autoscaler'],
    apiVersion: 'autoscaling/v2',
    kind: 'HorizontalPodAutoscaler',
    spec: {
      minReplicas: NUMBER,
      maxReplicas: NUMBER,
      scaleTargetRef: block({ apiVersion: TEXT, kind: TEXT, name: TEXT }),
      metrics: blocks('metric', { resource: block({ name: TEXT }), containerResource: block({ name: TEXT }) }),
    },
  },
  {
    names: ['ingress'],
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    spec: {
      defaultBackend: BACKEND,
      backend: BACKEND,
      rules: blocks('rule', { http: block({ paths: blocks('path', { backend: BACKEND }) }) }),
    },
  },
];

export function resourceOfType(type: string): ResourceType | undefined {
  const name = /^kubernetes_([a-z_]+?)(_v\d(beta\d)?)?$/.exec(type)?.[1];
  return RESOURCES.find(({ names }) => name !== undefined && names.includes(name));
}

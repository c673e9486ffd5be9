import * as z from 'zod';

// The parts of Kubernetes objects that are read. The API server has validated what a cluster sends, so there
// these schemas serve as types alone; files are checked against them. All are loose, to keep unknown fields.

const text = z.string().nullish();
const count = z.number().nullish();
const flag = z.boolean().nullish();
const numberOrText = z.union([z.number(), z.string()]);
const texts = z.record(z.string(), z.coerce.string()).nullish();
const quantities = z.record(z.string(), numberOrText).nullish();

function optional<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodOptional<z.ZodNullable<z.ZodObject<Shape, z.core.$loose>>> {
  return z.looseObject(shape).nullish();
}

function list<Item extends z.ZodType>(item: Item): z.ZodOptional<z.ZodNullable<z.ZodArray<Item>>> {
  return z.array(item).nullish();
}

const probeSchema = optional({
  httpGet: optional({
    port: numberOrText.nullish(),
    path: text,
    scheme: text,
    host: text,
    httpHeaders: list(z.looseObject({ name: z.string(), value: z.coerce.string().default('') })),
  }),
  tcpSocket: optional({ port: numberOrText.nullish(), host: text }),
  grpc: optional({ port: numberOrText.nullish(), service: text }),
  exec: optional({ command: list(z.coerce.string()) }),
  initialDelaySeconds: numberOrText.nullish(),
  periodSeconds: numberOrText.nullish(),
  timeoutSeconds: numberOrText.nullish(),
  failureThreshold: numberOrText.nullish(),
  successThreshold: numberOrText.nullish(),
  terminationGracePeriodSeconds: numberOrText.nullish(),
});

const resourcesSchema = optional({ requests: quantities, limits: quantities });

const containerSchema = z.looseObject({
  name: z.string(),
  image: text,
  imagePullPolicy: text,
  restartPolicy: text,
  ports: list(z.looseObject({ name: text, containerPort: numberOrText, protocol: text })),
  env: list(z.looseObject({ name: z.string(), value: z.unknown().optional() })),
  resources: resourcesSchema,
  lifecycle: optional({
    preStop: optional({
      exec: optional({ command: list(z.coerce.string()) }),
      sleep: optional({ seconds: numberOrText.nullish() }),
    }),
  }),
  startupProbe: probeSchema,
  livenessProbe: probeSchema,
  readinessProbe: probeSchema,
});

const podSpecSchema = z.looseObject({
  containers: z.array(containerSchema),
  initContainers: list(containerSchema),
  resources: resourcesSchema,
  nodeName: text,
  restartPolicy: text,
  terminationGracePeriodSeconds: count,
});

const metadataSchema = z.looseObject({
  name: z.string(),
  namespace: text,
  uid: text,
  generation: count,
  resourceVersion: text,
  creationTimestamp: text,
  deletionTimestamp: text,
  labels: texts,
  annotations: texts,
  ownerReferences: list(
    z.looseObject({ apiVersion: z.string(), kind: z.string(), name: z.string(), uid: z.string(), controller: flag }),
  ),
  managedFields: list(
    z.looseObject({ manager: text, operation: text, subresource: text, time: text, fieldsV1: z.unknown().optional() }),
  ),
});

export const ownerSchema = z.looseObject({ metadata: metadataSchema });

export const templateSchema = z.looseObject({
  metadata: optional({ labels: texts, annotations: texts }),
  spec: podSpecSchema,
});

const strategySchema = optional({
  type: text,
  rollingUpdate: optional({ maxUnavailable: numberOrText.nullish(), partition: count }),
  paused: flag,
  partition: numberOrText.nullish(),
});

export const workloadSchema = z.looseObject({
  metadata: metadataSchema,
  revision: count,
  spec: optional({
    replicas: count,
    paused: flag,
    minReadySeconds: numberOrText.nullish(),
    progressDeadlineSeconds: numberOrText.nullish(),
    podManagementPolicy: text,
    strategy: strategySchema,
    updateStrategy: strategySchema,
    triggers: list(z.looseObject({ type: text })),
    workloadRef: optional({ apiVersion: z.string(), kind: z.string(), name: z.string() }),
  }),
  status: optional({
    observedGeneration: numberOrText.nullish(),
    phase: text,
    abort: flag,
    readyReplicas: count,
    updateRevision: text,
    desiredNumberScheduled: count,
    numberReady: count,
    conditions: list(z.looseObject({ type: text, status: text, message: text })),
  }),
});

const stateSchema = optional({
  running: optional({ startedAt: text }),
  waiting: optional({ reason: text, message: text }),
  terminated: optional({ exitCode: z.number(), reason: text, message: text, startedAt: text, finishedAt: text }),
});

const containerStatusSchema = z.looseObject({
  name: z.string(),
  ready: flag,
  started: flag,
  restartCount: count,
  state: stateSchema,
  lastState: stateSchema,
});

const conditionsSchema = list(
  z.looseObject({ type: z.string(), status: z.string(), reason: text, message: text, lastTransitionTime: text }),
);

export const nodeSchema = z.looseObject({
  metadata: metadataSchema,
  status: optional({ conditions: conditionsSchema }),
});

export const podSchema = z.looseObject({
  metadata: metadataSchema,
  spec: podSpecSchema,
  status: optional({
    phase: text,
    reason: text,
    message: text,
    podIP: text,
    conditions: conditionsSchema,
    containerStatuses: list(containerStatusSchema),
    initContainerStatuses: list(containerStatusSchema),
  }),
});

const subjectSchema = optional({ kind: text, name: text, uid: text, fieldPath: text });

/** Both forms of an event: core/v1, and events.k8s.io/v1 with its other names for the same things. */
export const eventSchema = z.looseObject({
  metadata: metadataSchema,
  involvedObject: subjectSchema,
  regarding: subjectSchema,
  type: text,
  reason: text,
  message: text,
  note: text,
  count,
  deprecatedCount: count,
  firstTimestamp: text,
  deprecatedFirstTimestamp: text,
  lastTimestamp: text,
  deprecatedLastTimestamp: text,
  eventTime: text,
  series: optional({ count, lastObservedTime: text }),
});

export const serviceSchema = z.looseObject({
  metadata: metadataSchema,
  spec: optional({
    type: text,
    clusterIP: text,
    selector: texts,
    ports: list(z.looseObject({ name: text, port: numberOrText, targetPort: numberOrText.nullish(), protocol: text })),
  }),
});

/** `serviceName`, and `spec.backend`, are those of the beta versions. */
const backendSchema = optional({ service: optional({ name: text }), serviceName: text });

export const ingressSchema = z.looseObject({
  metadata: metadataSchema,
  spec: optional({
    defaultBackend: backendSchema,
    backend: backendSchema,
    rules: list(
      z.looseObject({ host: text, http: optional({ paths: list(z.looseObject({ backend: backendSchema })) }) }),
    ),
  }),
});

export const budgetSchema = z.looseObject({
  apiVersion: text,
  metadata: metadataSchema,
  spec: optional({
    selector: optional({
      matchLabels: texts,
      matchExpressions: list(z.looseObject({ key: z.string(), operator: z.string(), values: list(z.coerce.string()) })),
    }),
    unhealthyPodEvictionPolicy: text,
  }),
});

export const autoscalerSchema = z.looseObject({
  metadata: metadataSchema,
  spec: optional({
    scaleTargetRef: optional({ kind: text, name: text }),
    metrics: list(z.looseObject({ resource: optional({ name: text }), containerResource: optional({ name: text }) })),
  }),
});

export type Manifest = { metadata: z.infer<typeof metadataSchema> };
export type ContainerManifest = z.infer<typeof containerSchema>;
export type ContainerStatusManifest = z.infer<typeof containerStatusSchema>;
export type PodSpecManifest = z.infer<typeof podSpecSchema>;
export type TemplateManifest = z.infer<typeof templateSchema>;
export type WorkloadManifest = z.infer<typeof workloadSchema>;
export type PodManifest = z.infer<typeof podSchema>;
export type NodeManifest = z.infer<typeof nodeSchema>;
export type EventManifest = z.infer<typeof eventSchema>;
export type ServiceManifest = z.infer<typeof serviceSchema>;
export type IngressManifest = z.infer<typeof ingressSchema>;
export type BudgetManifest = z.infer<typeof budgetSchema>;
export type AutoscalerManifest = z.infer<typeof autoscalerSchema>;

import type { EventSignal } from '../probe/failure';
import type { Probes } from '../probe/probe';
import type { SourceNotes } from '../files/source-notes';

// What is kept of each Kubernetes object. Times are milliseconds since the epoch.
// Records stay on the server: their probes and messages are not masked yet.

export interface ObjectRef {
  apiVersion: string;
  kind: string;
  /** Empty for an object outside every namespace. */
  namespace: string;
  name: string;
  uid: string;
  /** Files may hold several objects of one name, such as one for each environment. This is the UID of the one meant. */
  copy?: string;
  /** The file of that one, from the folder that holds all the files. */
  file?: string;
}

/** Which cluster this is, whatever a kubeconfig calls it. */
export interface ClusterIdentity {
  /** The UID of the kube-system namespace, where that may be read. */
  uid: string | null;
  /** A hash of the API server's address and certificate authority. */
  address: string;
}

export interface Port {
  name: string | null;
  port: number;
}

export interface Resources {
  cpuRequest: string | null;
  cpuLimit: string | null;
  memoryRequest: string | null;
  memoryLimit: string | null;
}

export interface ContainerSpec {
  name: string;
  /** A sidecar is an init container that keeps running. */
  role: 'app' | 'sidecar' | 'init';
  image: string;
  /** Its TCP ports, which are all that a probe can call. */
  ports: Port[];
  resources: Resources;
  probes: Probes;
  /** A mesh's agent makes these probes on the kubelet's behalf. `probes` has them as they were written. */
  meshed: boolean;
  notes?: SourceNotes;
}

export type Labels = Readonly<Record<string, string>>;

/** Reasons, by "<rule>" or "<rule>.<container>". */
export type Silences = Readonly<Record<string, string>>;

export interface ContainerTraits {
  name: string;
  udpPortNames: readonly string[];
  /** The ports that its command or arguments tell it to listen on. */
  portsInArgs: readonly string[];
  /** The names of the variables that have a literal value. The values are never kept. */
  literalEnv: readonly string[];
  /** Null without the hook. `sleepSeconds` is 0 for one that is not seen to sleep. */
  preStop: { sleepSeconds: number } | null;
}

/** What only the audit asks of a pod. Apart from the containers, which are compared between versions. */
export interface PodTraits {
  /** Null where an expression leaves it open what selects them. */
  labels: Labels | null;
  silences: Silences;
  restartPolicy: string;
  hostNetwork: boolean;
  /** A mesh that is asked for, and whose proxy accepts the kubelet's connections in the app's place. */
  interceptedBy: 'Istio' | 'Linkerd' | null;
  containers: ContainerTraits[];
}

export interface PodSpec {
  /** Those that can have probes. */
  containers: ContainerSpec[];
  /** Those that run to their end before the others start. */
  initContainers?: ContainerSpec[];
  /** Those of the pod as a whole. */
  memoryLimit?: string;
  cpuLimit?: string;
  /** NaN for an expression in a source file. */
  graceSeconds: number;
  /** To save memory, null for a past version, and for a pod whose owner has a template. */
  traits: PodTraits | null;
}

export interface Template extends PodSpec {
  /** A hash of all but the probes, to tell templates apart without keeping their env. */
  fingerprint: string;
  /** Checksums, to name what a rollout changed without keeping its value: by container, with '' for the pod's own. */
  settings: Record<string, Record<string, number>>;
  /** Images whose tag may move, and that each new pod pulls again. */
  floatingImages: string[];
}

export interface Rollout {
  /** How a changed template reaches pods. */
  mode: 'rolling' | 'ordered' | 'recreate' | 'on-delete' | 'paused' | 'new-pods-only';
  /** Null where the owner keeps no set number of pods. */
  replicas: number | null;
  readyReplicas: number;
  /** The settings let every pod be down at once. */
  allAtOnce: boolean;
  /** Pods with a lower ordinal keep their template. */
  partition: number;
  /** The value that the revision label has on a pod made from the present template, where the owner tells. */
  revision: string | null;
  observedGeneration: number;
  /** Its strategy in words, where that is not a plain rolling update: "in a canary update". */
  manner: string | null;
  /** Why it waits for a step that Probedeck does not offer, and what that step is. */
  hold: string | null;
  /** The hold is of the present update, and a changed template starts another. */
  holdEndsWithUpdate?: true;
  /** Its controller's message that it cannot create pods, as with a quota or an admission policy. */
  refusal?: string;
}

/** The tool that deploys an object, and so may write to it again. */
export interface Deployer {
  tool: 'argo-cd' | 'flux-kustomization' | 'flux-helm' | 'helm' | 'waypoint' | 'terraform';
  /** Of its Application, Kustomization or release, where the markers tell. */
  name: string | null;
  namespace: string | null;
  /** Its field manager, where it applies on the server and gives up on a conflict. */
  strictManager: string | null;
  /** The object is marked to be left alone. */
  exempt: boolean;
}

interface BaseRecord {
  ref: ObjectRef;
  owner: ObjectRef | null;
  createdAt: number;
  /** The few labels and annotations that say whose it is. */
  hints: Readonly<Record<string, string>>;
}

/** A custom resource that owns workloads or pods. */
export interface OwnerRecord extends BaseRecord {
  type: 'owner';
  generation: number;
  deployer: Deployer | null;
  /** The setting that has stopped its operator from reconciling it, if one has. */
  pausedBy: string | null;
}

/** Anything with a pod template. A Deployment's ReplicaSet and a ControllerRevision are past versions of one. */
export interface WorkloadRecord extends BaseRecord {
  type: 'workload';
  generation: number;
  /** A version's place among its owner's versions, as `kubectl rollout history` numbers them. */
  sequence: number | null;
  template: Template;
  /** Another object that holds its template. `template` is empty until the two are joined. */
  templateRef: ObjectRef | null;
  /** The files of all the workloads of its name, where there are several. */
  sameNameFiles?: readonly string[];
  rollout: Rollout;
  deployer: Deployer | null;
  /** Why its template cannot be patched, and what to do instead. */
  locked: string | null;
  silences: Silences;
  /** Null for a kind whose rollouts have no deadline, and where either is an expression. */
  progress: { deadlineSeconds: number; minReadySeconds: number } | null;
}

export interface Termination {
  exitCode: number;
  reason: string;
  startedAt: number | null;
  finishedAt: number | null;
  /** From the runtime, or from the container's termination log. */
  message?: string;
}

export interface ContainerStatus {
  name: string;
  state: 'running' | 'waiting' | 'terminated';
  waitingReason: string | null;
  waitingMessage?: string;
  /** When the running instance began. */
  startedAt: number | null;
  /** Whether the startup probe has passed. */
  started: boolean;
  ready: boolean;
  restarts: number;
  /** The newest one; Kubernetes keeps no more. */
  termination: Termination | null;
}

export interface PodRecord extends BaseRecord {
  type: 'pod';
  node: string | null;
  ip: string | null;
  phase: string;
  deleting: boolean;
  /** When its grace period ends, if it is being deleted. */
  deleteBy?: number | null;
  isStatic: boolean;
  /** The labels that tie a pod to one version of its owner's template. */
  revision: { templateHash: string | null; controllerHash: string | null; templateGeneration: string | null };
  ready: boolean;
  readyChangedAt: number | null;
  /** Kubernetes' reason for the pod as a whole, such as Unschedulable or Evicted. */
  problem: { reason: string; message: string; at: number | null } | null;
  spec: PodSpec;
  statuses: ContainerStatus[];
  /** Values to mask in this pod's events and logs. */
  secrets: string[];
  /** By container: the names in its env and arguments that may be those of Services. They are never shown. */
  serviceNames: Readonly<Record<string, string[]>>;
}

export interface EventRecord {
  type: 'event';
  uid: string;
  /** An event that expired and recurs comes back under its name, with its old count and a new UID. */
  name: string;
  /** Of a pod, or of an owner that failed to create one. */
  subjectUid: string;
  /** "namespace/name" of the object that created its pod, going by the pod's name, which outlives the pod. */
  creator: string;
  container: string | null;
  warning: boolean;
  reason: string;
  message: string;
  /** A lower bound: the kubelet throttles events. */
  count: number;
  firstAt: number;
  lastAt: number;
  signal: EventSignal | null;
}

export interface NodeRecord {
  type: 'node';
  uid: string;
  name: string;
  /** Its conditions that mean trouble for its pods, such as MemoryPressure. */
  pressures: string[];
  /** When the first of them began. */
  since: number | null;
}

interface RelatedBase extends Pick<BaseRecord, 'ref' | 'createdAt'> {
  /** In files: the nearest folder around it that holds a workload, or its rendering. It concerns none outside. */
  scope?: string;
}

export interface ServicePort {
  name: string | null;
  /** A string is an expression in a source file. */
  port: number | string;
  /** The number, or the name, of a port of the pod. */
  target: number | string;
}

export interface ServiceRecord extends RelatedBase {
  type: 'service';
  serviceType: string;
  clusterIp: string | null;
  /** Empty for one that selects no pods. */
  selector: Labels;
  /** Its TCP ports. */
  ports: ServicePort[];
  publishesUnready: boolean;
  headless: boolean;
}

/** Says that every Service of its namespace has been delivered; with no namespace, those of the whole cluster. */
export interface ServiceListRecord extends RelatedBase {
  type: 'service-list';
}

export interface IngressRecord extends RelatedBase {
  type: 'ingress';
  /** The names of those that it sends requests to. */
  services: string[];
  hosts: string[];
}

export interface LabelRequirement {
  key: string;
  operator: string;
  values: string[];
}

/** A PodDisruptionBudget. */
export interface BudgetRecord extends RelatedBase {
  type: 'budget';
  /** Null selects no pod, and an empty one every pod. */
  selector: { labels: Labels; requirements: LabelRequirement[] } | null;
  unhealthyPodEvictionPolicy: string | null;
}

/** A HorizontalPodAutoscaler. */
export interface AutoscalerRecord extends RelatedBase {
  type: 'autoscaler';
  target: { kind: string; name: string };
  scalesOnCpu: boolean;
}

/** Objects that select or scale workloads. Nothing of a status is kept. */
export type RelatedRecord = ServiceRecord | ServiceListRecord | IngressRecord | BudgetRecord | AutoscalerRecord;

export type SourceRecord = WorkloadRecord | OwnerRecord | PodRecord | EventRecord | NodeRecord | RelatedRecord;

export function isRelated(record: SourceRecord): record is RelatedRecord {
  return ['service', 'service-list', 'ingress', 'budget', 'autoscaler'].includes(record.type);
}

export function uidOf(record: SourceRecord): string {
  return 'ref' in record ? record.ref.uid : record.uid;
}

export function groupOf({ apiVersion }: Pick<ObjectRef, 'apiVersion'>): string {
  return apiVersion.includes('/') ? apiVersion.slice(0, apiVersion.indexOf('/')) : '';
}

/** What tells kinds apart, whatever their version: many groups have a `Cluster` or a `Service`. */
export interface GroupKind {
  group: string;
  kind: string;
}

export function isOfKind(ref: Pick<ObjectRef, 'apiVersion' | 'kind'>, { group, kind }: GroupKind): boolean {
  return ref.kind === kind && groupOf(ref) === group;
}

export function groupKindOf(ref: Pick<ObjectRef, 'apiVersion' | 'kind'>): GroupKind {
  return { group: groupOf(ref), kind: ref.kind };
}

/** Neither finished nor terminating, so its failures are current. */
export function isActive(pod: PodRecord): boolean {
  return !pod.deleting && pod.phase !== 'Succeeded' && pod.phase !== 'Failed';
}

export function everyContainer({ containers, initContainers }: PodSpec): ContainerSpec[] {
  return initContainers ? [...containers, ...initContainers] : containers;
}

export function isSameCluster(a: ClusterIdentity, b: ClusterIdentity): boolean {
  return a.uid !== null && b.uid !== null ? a.uid === b.uid : a.address === b.address;
}

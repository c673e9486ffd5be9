import type { Control } from './destination';
import type {
  AutoscalerRecord,
  BudgetRecord,
  ContainerSpec,
  ContainerStatus,
  EventRecord,
  ObjectRef,
  OwnerRecord,
  PodRecord,
  PodSpec,
  ServicePort,
  Template,
  WorkloadRecord,
} from './records';

// Records joined into workload → container → pods: what triage and changes reason about.

export interface WorkloadPod {
  record: PodRecord;
  /** It was made from an older template than its workload's present one. */
  outdated: boolean;
  /** The template it was made from, where that can still be seen. */
  template: Template | null;
  events: EventRecord[];
}

/** An object in a chain of owners. */
export interface OwnerLink {
  ref: ObjectRef;
  /** Null for one that is not watched or may not be read. */
  record: WorkloadRecord | OwnerRecord | null;
}

export interface Service {
  name: string;
  /** ClusterIP, NodePort or LoadBalancer. */
  type: string;
  clusterIp: string | null;
  ports: ServicePort[];
  /** It sends traffic to pods whether they are ready or not. */
  publishesUnready: boolean;
  headless: boolean;
  /** The names of the Ingresses that lead to it. */
  ingresses: string[];
  /** The host names that those serve. */
  hosts: string[];
}

/** The objects that select a workload's pods, or scale it. */
export interface RelatedObjects {
  /** Null where that is unknown, as for a user who may not list Services. */
  services: Service[] | null;
  budgets: BudgetRecord[];
  autoscalers: AutoscalerRecord[];
}

export interface Workload extends RelatedObjects {
  ref: ObjectRef;
  /** Null for a bare pod, and for an owner that is not watched or may not be read. */
  record: WorkloadRecord | null;
  /** The chain of owners, from the pods' own up to the topmost that is known. */
  chain: OwnerLink[];
  /** The object that holds its pod template, followed by that object's own owners. */
  templateChain: [OwnerLink, ...OwnerLink[]];
  /** Its past and present templates, where they can be seen. */
  versions: WorkloadRecord[];
  /** Its present template or, where none can be seen, its newest pod's spec. */
  podSpec: PodSpec;
  pods: WorkloadPod[];
  /** Its controller's failures to create pods, oldest first. */
  events: EventRecord[];
  /** Those of its pods that have been deleted, oldest first. Kubernetes keeps them for an hour. */
  deletedPodEvents: EventRecord[];
}

/** One container in one pod. */
export interface Replica {
  pod: PodRecord;
  outdated: boolean;
  /** As this pod runs it, which may differ from the template. */
  spec: ContainerSpec;
  status: ContainerStatus | null;
  /** This container's events, and those of the pod as a whole. */
  events: EventRecord[];
}

/** One container of one workload: a row of the product. */
export interface WorkloadContainer {
  id: string;
  revision: string;
  workload: Workload;
  spec: ContainerSpec;
  /** It is in the pods but not in their template. */
  injected: boolean;
  replicas: Replica[];
  control: Control;
}

/** The object that holds its probes, where that is not its workload. */
export function probeOwnerOf({
  workload,
  control: { destination },
}: WorkloadContainer): Pick<ObjectRef, 'apiVersion' | 'kind' | 'name'> | null {
  if (!destination || !(destination.operator || workload.record?.templateRef)) return null;
  const { apiVersion, kind, name } = destination.target;
  return { apiVersion, kind, name };
}

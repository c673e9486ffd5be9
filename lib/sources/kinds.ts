import type * as z from 'zod';
import {
  autoscalerSchema,
  budgetSchema,
  eventSchema,
  ingressSchema,
  nodeSchema,
  ownerSchema,
  podSchema,
  serviceSchema,
  workloadSchema,
  type AutoscalerManifest,
  type BudgetManifest,
  type EventManifest,
  type IngressManifest,
  type Manifest,
  type NodeManifest,
  type PodManifest,
  type ServiceManifest,
  type WorkloadManifest,
} from '../model/kubernetes/manifest';
import { groupKindOf, type GroupKind, type SourceRecord } from '../model/kubernetes/records';
import type { Operator } from '../owners/operator';
import { ownerKindsOf } from '../owners/operator-registry';
import { adapterFor, OWNER_ADAPTERS } from '../owners/registry';
import { serviceList, slimAutoscaler, slimBudget, slimIngress, slimService } from './slim/related';
import { slimEvent } from './slim/event';
import type { KindRef } from './slim/metadata';
import { slimNode } from './slim/node';
import { slimOwner } from './slim/owner';
import { slimPod } from './slim/pod';
import { slimWorkload } from './slim/workload';

/** How objects of one kind become records. */
export interface KindReader extends KindRef {
  schema: z.ZodType<Manifest>;
  /** Takes an object that fits the schema, and returns null for one of no interest. */
  slim(manifest: Manifest): SourceRecord | null;
}

/** A kind of object that sources read, with its place in the API. */
export interface Kind extends KindReader {
  plural: string;
  /** A record that stands for as long as the kind is listed whole, to tell "there is none" from "none is seen". */
  listed?(namespace: string | undefined): SourceRecord;
}

/** OpenShift runs each rollout from a pod of its own, which the rollout's ReplicationController owns. */
const DEPLOYER_POD_LABEL = 'openshift.io/deployer-pod-for.name';

export const PODS: Kind = {
  apiVersion: 'v1',
  kind: 'Pod',
  plural: 'pods',
  schema: podSchema,
  slim: (manifest) => (manifest.metadata.labels?.[DEPLOYER_POD_LABEL] ? null : slimPod(manifest as PodManifest)),
};

export const EVENTS: Kind = {
  apiVersion: 'v1',
  kind: 'Event',
  plural: 'events',
  schema: eventSchema,
  slim: (manifest) => slimEvent(manifest as EventManifest),
};

/** Only a verdict's side evidence, and so not among KINDS, whose absence is a gap. */
export const NODES: Kind = {
  apiVersion: 'v1',
  kind: 'Node',
  plural: 'nodes',
  schema: nodeSchema,
  slim: (manifest) => slimNode(manifest as NodeManifest),
};

/** As a workload if its kind holds a pod template, and otherwise as an owner of workloads. */
export function readerOf({ apiVersion, kind }: KindRef): KindReader {
  const adapter = adapterFor({ apiVersion, kind });
  if (!adapter)
    return { apiVersion, kind, schema: ownerSchema, slim: (manifest) => slimOwner({ apiVersion, kind }, manifest) };
  const served = adapter.custom ? { ...adapter, apiVersion } : adapter;
  return {
    apiVersion,
    kind,
    schema: workloadSchema,
    slim: (manifest) => slimWorkload(served, manifest as WorkloadManifest),
  };
}

/** Those that every cluster serves. */
export const KINDS: readonly Kind[] = [
  ...OWNER_ADAPTERS.flatMap(({ plural, ...adapter }) => (plural ? { ...readerOf(adapter), plural } : [])),
  PODS,
  EVENTS,
];

/** Objects that affect a workload's audit. It is not a gap if they are forbidden. */
export const RELATED_KINDS: readonly Kind[] = [
  {
    apiVersion: 'v1',
    kind: 'Service',
    plural: 'services',
    schema: serviceSchema,
    slim: (manifest) => slimService(manifest as ServiceManifest),
    listed: serviceList,
  },
  {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    plural: 'ingresses',
    schema: ingressSchema,
    slim: (manifest) => slimIngress(manifest as IngressManifest),
  },
  {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    plural: 'poddisruptionbudgets',
    schema: budgetSchema,
    slim: (manifest) => slimBudget(manifest as BudgetManifest),
  },
  {
    apiVersion: 'autoscaling/v2',
    kind: 'HorizontalPodAutoscaler',
    plural: 'horizontalpodautoscalers',
    schema: autoscalerSchema,
    slim: (manifest) => slimAutoscaler(manifest as AutoscalerManifest),
  },
];

/** Those that are read where discovery finds them. */
export function optionalKinds(operators: readonly Operator[]): GroupKind[] {
  const owners = ownerKindsOf(operators).filter(({ group, kind }) => !adapterFor({ apiVersion: `${group}/`, kind }));
  return [...OWNER_ADAPTERS.filter(({ plural, onlyInFiles }) => !plural && !onlyInFiles).map(groupKindOf), ...owners];
}

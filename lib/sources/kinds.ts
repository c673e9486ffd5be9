import type { z } from 'zod';
import {
  eventSchema,
  nodeSchema,
  podSchema,
  workloadSchema,
  type EventManifest,
  type Manifest,
  type NodeManifest,
  type PodManifest,
  type WorkloadManifest,
} from '../model/manifest';
import type { SourceRecord } from '../model/records';
import { OWNER_ADAPTERS } from '../owners/registry';
import { slimEvent } from './slim/event';
import { slimNode } from './slim/node';
import { slimPod } from './slim/pod';
import { slimWorkload } from './slim/workload';

/** A kind of object that sources read. */
export interface Kind {
  apiVersion: string;
  kind: string;
  plural: string;
  fieldSelector?: string;
  schema: z.ZodType<Manifest>;
  /** Takes an object that fits the schema, and returns null for one of no interest. */
  slim(manifest: Manifest): SourceRecord | null;
}

export const PODS: Kind = {
  apiVersion: 'v1',
  kind: 'Pod',
  plural: 'pods',
  schema: podSchema,
  slim: (manifest) => slimPod(manifest as PodManifest),
};

export const EVENTS: Kind = {
  apiVersion: 'v1',
  kind: 'Event',
  plural: 'events',
  // Not type=Warning as well: Killing is a Normal event.
  fieldSelector: 'involvedObject.kind=Pod',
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

export const KINDS: readonly Kind[] = [
  ...OWNER_ADAPTERS.map((adapter): Kind => ({
    apiVersion: adapter.apiVersion,
    kind: adapter.kind,
    plural: adapter.plural,
    schema: workloadSchema,
    slim: (manifest) => slimWorkload(adapter, manifest as WorkloadManifest),
  })),
  PODS,
  EVENTS,
];

import type { Access } from '../model/container';
import type { WorkloadManifest } from '../model/manifest';
import type { ClusterIdentity, ObjectRef, SourceRecord } from '../model/records';
import type { SourceStatus } from '../model/status';
import type { Replica } from '../model/workload';
import type { PatchOperation } from '../owners/probe-patch';

export interface RecordSink {
  upsert(record: SourceRecord): void;
  remove(uid: string): void;
}

export interface SourceListener extends RecordSink {
  statusChanged(): void;
}

export interface PatchResult {
  manifest: WorkloadManifest;
  warnings: string[];
}

/** Every method rejects with a ProbedeckError. */
export interface Writer {
  /** Null until the cluster has answered once. */
  identity(): ClusterIdentity | null;
  /** The flags that point kubectl at this cluster. */
  kubectlFlags: string[];
  access(target: ObjectRef): Promise<Access>;
  /** Fresh from the source, never from the cache. */
  read(target: ObjectRef): Promise<WorkloadManifest>;
  /** A failed guard is a "conflict"; "unreachable" leaves it unknown whether the patch was applied. */
  patch(target: ObjectRef, operations: PatchOperation[], options: { dryRun: boolean }): Promise<PatchResult>;
  /** Records a Kubernetes Event on the target. */
  announce(target: ObjectRef, reason: string, message: string): Promise<void>;
}

/** Not masked yet. */
export type RawLog = { text: string; note: string | null } | { text: null; note: string };

/** Where records come from, and where changes go. */
export interface Source {
  /** Short and stable; every id includes it. */
  readonly key: string;
  /** Null for a source that cannot be changed. */
  readonly writer: Writer | null;
  start(listener: SourceListener): void;
  stop(): void;
  status(): SourceStatus;
  /** By the source's own clock, which its timestamps were written by. */
  now(): number;
  /** Whether a silence in this namespace's events means anything. */
  seesEvents(namespace: string): boolean;
  /** The end of the log of the instance that ended last. */
  previousLog(replica: Replica): Promise<RawLog>;
}

import type { Access } from '../model/api/container';
import type { StoredCheck } from '../model/health-check/target';
import type { Location } from '../model/files/location';
import type { Manifest, WorkloadManifest } from '../model/kubernetes/manifest';
import type { Identity, ReadPermission, Viewer } from '../model/api/people';
import type { HttpHeader, ProbeType } from '../model/probe/probe';
import type { TestSample } from '../model/probe/probe-test';
import type { TestRoute } from '../model/probe/test-route';
import type { HttpEndpoint, PortEndpoint } from '../model/probe/test-endpoint';
import type { ClusterIdentity, GroupKind, ObjectRef, PodRecord, SourceRecord } from '../model/kubernetes/records';
import type { Gap, SourceStatus } from '../model/api/status';
import type { TextEdit } from '../model/files/text-edit';
import type { Replica } from '../model/kubernetes/workload';
import type { PatchOperation } from '../owners/field-patch';
import type { MetricsReader } from './metrics/metrics-reader';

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
  /** From a source that is text. */
  textEdits?: TextEdit[];
  /** For an object that is rendered: what is edited in its files, and a sentence on what else that changes. */
  placement?: { places: string[]; sideEffects: string | null };
}

export interface PatchOptions {
  dryRun: boolean;
  /** In an undo: what the change replaced, which is put back if it reads as the patch means. */
  restores?: TextEdit[];
}

/** Every method rejects with a ProbedeckError. */
export interface Writer {
  access(target: ObjectRef): Promise<Access>;
  /** Fresh from the source, never from the cache. */
  read(target: ObjectRef): Promise<WorkloadManifest>;
  /** A failed guard is a "conflict"; "unreachable" leaves it unknown whether the patch was applied. */
  patch(target: ObjectRef, operations: PatchOperation[], options: PatchOptions): Promise<PatchResult>;
  mayRemove(pod: PodRecord): Promise<Access>;
  /** Removes this very pod, never a later one of its name. One that is serving is evicted, to honour its budget. */
  remove(pod: PodRecord): Promise<void>;
  /** Records a Kubernetes Event on the target. */
  announce(target: ObjectRef, reason: string, message: string): Promise<void>;
}

/** An object whose namespace may not be known. */
export interface ObjectQuery extends GroupKind {
  name: string;
  namespace: string | null;
  usualNamespaces?: readonly string[];
}

/** Reads objects of kinds that are not watched. */
export interface Finder {
  /** Null for one that cannot be read, for any reason. Unless `fresh`, the result may be half a minute old. */
  find(search: ObjectQuery, options: { fresh: boolean }): Promise<Manifest | null>;
  /** Null for a kind that cannot be read, and empty for one that the cluster lacks. It may stop once one is `enough`. */
  list(search: GroupKind & { namespace: string }, enough?: (object: Manifest) => boolean): Promise<Manifest[] | null>;
}

export interface PodCall<Endpoint extends PortEndpoint = HttpEndpoint> {
  pod: ObjectRef;
  endpoint: Endpoint;
  headers: HttpHeader[];
  /** The Host header that the kubelet would send. */
  host: string;
  deadlineSeconds: number;
  signal: AbortSignal;
}

export interface PodCommand {
  replica: Replica;
  command: string[];
  deadlineSeconds: number;
  signal: AbortSignal;
}

export interface PodReply extends Omit<TestSample, 'ageSeconds' | 'redirect'> {
  /** The start of what a command printed, or why it could not start. Not masked yet. */
  output?: string;
  /** Whether it shows that packets get to the pod's port. */
  reached: boolean;
  /** A redirect's Location as the kubelet would have got it, or null where that cannot be told. Not masked yet. */
  location?: string | null;
}

/** Sends one request to a pod. A failure on the way there, which says nothing about the app, is a ProbedeckError. */
export interface PodCaller {
  access(pod: ObjectRef, route: TestRoute): Promise<Access>;
  /** To the pod's IP address. */
  call(call: PodCall): Promise<PodReply>;
  /** To the pod's loopback. */
  forward(call: PodCall<PortEndpoint>): Promise<PodReply>;
  /** A probe's command as the kubelet runs it. Rejects where that would reveal a secret. */
  expand(replica: Replica, command: string[]): Promise<string[]>;
  exec(command: PodCommand): Promise<PodReply>;
  /** The least that the way to the API server and back adds to a call. */
  roundTripSeconds(): Promise<number>;
}

/** The instance that ended last, or the one that runs now. */
export type LogOf = 'previous' | 'current';

/** Not masked yet. */
export type RawLog = { text: string; note: string | null } | { text: null; note: string };

/** How the watching of one kind has gone. */
export interface WatchCount {
  kind: string;
  records: number;
  relists: number;
  errors: number;
}

/** The operations on a source that use one user's permissions. */
export interface UserClient {
  /** Null for a source that cannot be changed. */
  readonly writer: Writer | null;
  /** Null for a source that holds nothing but its records. */
  readonly finder: Finder | null;
  /** Null for a source with no pods to call. */
  readonly caller: PodCaller | null;
  logTail(replica: Replica, of: LogOf): Promise<RawLog>;
}

/** Asks afresh whether a person may read something. Null where the server may not ask. */
export type Reviewer = (identity: Identity, sight: ReadPermission, namespace: string) => Promise<boolean | null>;

/** Where records come from, and where changes go. As a `UserClient` it has the server's own permissions. */
export interface Source extends UserClient {
  /** Short and stable; every id includes it. */
  readonly key: string;
  /** Its name in the kubeconfig. Null for files. */
  readonly context: string | null;
  /** Null for a source without permissions. */
  readonly reviewer: Reviewer | null;
  /** Null for a source with no kubelets to ask. */
  readonly kubeletMetrics: MetricsReader | null;
  /** The flags that point kubectl at this source. */
  readonly kubectlFlags: string[];
  /** Null until the cluster has answered once. */
  identity(): ClusterIdentity | null;
  start(listener: SourceListener): void;
  stop(): void;
  /** For a viewer, it tells nothing of the namespaces that they may not see. */
  status(viewer?: Viewer): SourceStatus;
  /** What may hold probes, and was not read. An audit cannot pass with any. */
  unread(): Gap[];
  /** Null where the user may not find out. */
  hasNamespace(name: string): Promise<boolean | null>;
  /** Only a cluster has watches. */
  watchCounts?(): WatchCount[];
  /** With null, the server's own. */
  clientFor(identity: Identity | null): UserClient;
  /** By the source's own clock, which its timestamps were written by. */
  now(): number;
  /** Where a file has the container, or that probe of it, or where a rendered probe gets these fields. Null in a cluster. */
  locate(workload: ObjectRef, container: string, probe: ProbeType | null, fields?: readonly string[]): Location | null;
  /** Google health checks, which only Terraform files hold. The writer reads and patches them too. */
  healthChecks(): StoredCheck[];
  /** Whether the namespace is among those that it was asked to read. */
  watches(namespace: string): boolean;
  /** Whether this namespace's events are read, so that having none means something. */
  seesEvents(namespace: string): boolean;
}

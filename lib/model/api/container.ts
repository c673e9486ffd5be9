import type { Finding } from './audit';
import type { RevertForecast } from './change';
import type { FailureKind } from '../probe/failure';
import type { Activity } from './history';
import type { Limits } from '../probe/limits';
import type { Location } from '../files/location';
import type { ReplicaMetrics } from '../kubernetes/metrics';
import type { Probes, ProbeType } from '../probe/probe';
import type { ContainerSpec, Port, Resources } from '../kubernetes/records';
import type { Ending, Trouble, Verdict } from './verdict';

// Containers as the routes serve them: masked, with times in ISO 8601. Fields may be added, never removed.

export interface FailureCount {
  probe: ProbeType;
  kind: FailureKind;
  /** A lower bound. */
  count: number;
  lastAt: string;
}

export interface LastTermination {
  at: string | null;
  lifetimeSeconds: number | null;
  exitCode: number;
  reason: string;
  ending: Ending;
}

export interface Container {
  id: string;
  /** Changes when a probe of this container does, or its workload is recreated, and at no other time. */
  revision: string;
  namespace: string;
  workload: { kind: string; name: string };
  /** The file that it is written in, from the folder that holds all the files. Null in a cluster. */
  file: string | null;
  name: string;
  role: ContainerSpec['role'];
  image: string;
  probes: Probes;
  pods: { total: number; ready: number; outdated: number };
  restarts: number;
  lastTermination: LastTermination | null;
  failures: FailureCount[];
  trouble: Trouble | null;
  verdict: Verdict | null;
  /** Why its probes cannot be patched from here, and where to change them instead. */
  locked: string | null;
  /** The object that holds its probes, where that is not its workload. */
  probeOwner: { apiVersion: string; kind: string; name: string } | null;
}

export interface ListedContainer extends Container {
  /** Of the last hour; null where nothing happened in it. */
  activity: Activity | null;
}

export interface ContainerPage {
  containers: ListedContainer[];
  total: number;
  next: string | null;
  synced: boolean;
}

export interface PodSummary {
  uid: string;
  name: string;
  node: string | null;
  createdAt: string;
  state: string;
  ready: boolean;
  outdated: boolean;
  restarts: number;
  lastTermination: LastTermination | null;
  metrics: ReplicaMetrics | null;
}

export interface EventSummary {
  uid: string;
  pod: string;
  warning: boolean;
  reason: string;
  message: string;
  count: number;
  firstAt: string;
  lastAt: string;
}

/** By placeholder. Equal ids mean the same secret, in whichever revision. A restart of the server changes them all. */
export type SecretIds = Record<string, string>;

export interface ContainerDetail extends Container {
  secretIds: SecretIds;
  ports: Port[];
  resources: Resources;
  /** From the pods' own owner up to the topmost one. */
  owners: { apiVersion: string; kind: string; name: string }[];
  /** The worst of them; `pods.total` counts all. */
  podList: PodSummary[];
  events: EventSummary[];
  /** The viewer may not list events, and so is given none. */
  eventsWithheld?: true;
  /** At most how long its slowest good start took, where one was seen. */
  startSeconds: number | null;
  /** The field of the owner that holds its probes, with "{probe}" for the type. */
  probePath: string | null;
  /** What that owner does not honour. */
  limits: Limits;
  /** Whether `direct: true` can send a change to the workload instead. */
  canPatchDirectly: boolean;
  /** Silenced ones too. */
  findings: Finding[];
  /** Null in a cluster. */
  location: Location | null;
}

export type Access = { allowed: true } | { allowed: false; reason: string };

/** Whether a container's probes may be changed, and who would take a change back. */
export type ChangeAccess = Access & { takeBack?: RevertForecast };

export interface LogTail {
  pod: string;
  /** Null when there is none to read; `note` then says why. */
  text: string | null;
  note: string | null;
}

export interface SavedLog {
  pod: string;
  savedAt: string;
  text: string;
}

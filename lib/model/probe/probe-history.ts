import type { Ending } from '../api/verdict';
import type { FailureKind } from './failure';
import type { ProbeType, Timing } from './probe';

// What history keeps of one container's pods, for tuning. Times are in milliseconds.

export interface ProbeSetup extends Timing {
  /** A digest of its handler. */
  call: string;
}

/** What a container ran with in one pod. */
export interface PodSetup {
  image: string;
  probes: Record<ProbeType, ProbeSetup | null>;
}

/** What one event's count grew by between two times. */
export interface FailureEntry {
  probe: ProbeType;
  kind: FailureKind;
  added: number;
  /** The event's count since it began, with these. */
  total: number;
  since: number;
  at: number;
  /** When the instance that failed had started, if that is known. */
  startedAt: number | null;
}

/** Each list is oldest first. */
export interface PodHistory extends PodSetup {
  since: number;
  failures: FailureEntry[];
  starts: { at: number; seconds: number }[];
  terminations: { at: number; lifetime: number | null; by: Ending['by'] }[];
}

export interface ProbeHistory {
  pods: PodHistory[];
  /** Older facts were too many to read. */
  wholeSince: number;
  /** The times in which it failed for another reason than its probes' timing. */
  disturbances: { since: number; at: number }[];
}

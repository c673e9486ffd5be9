import type { Evidence } from '../probe/evidence';
import type { ProbeType } from '../probe/probe';
import type { Container } from './container';
import type { Remedy } from './verdict';

/** Worst first. "tight" may fail a healthy container, and "lax" leaves a hang unnoticed for longer than it needs to. */
export const TUNING_RISKS = ['tight', 'lax', 'unknown', 'fine'] as const;
export type TuningRisk = (typeof TUNING_RISKS)[number];

/** What was seen, against what the probe allows. Both are in seconds. */
export interface Headroom {
  risk: TuningRisk;
  probe: ProbeType;
  seen: number | null;
  limit: number;
  /** One sentence, with its numbers. */
  summary: string;
}

/** Each is null where the container has no probe that it applies to. */
export interface Headrooms {
  /** The slowest responses, against the timeout. */
  response: Headroom | null;
  /** The longest start, against the time that a start may take. */
  start: Headroom | null;
  /** The longest stall, against the time that the liveness probe waits. */
  stall: Headroom | null;
  /** `seen` is how long a hang needs to go unnoticed, by the evidence, and `limit` is how long it does. */
  hang: Headroom | null;
}

/** How much stands behind a row. */
export interface EvidenceCounts {
  watchedSeconds: number;
  responses: number;
  starts: number;
  stalls: number;
}

export interface Recommendation extends Remedy {
  /** A reason to ask before it is applied. */
  caution: string | null;
}

export interface Tuning {
  containerId: string;
  /** The `baseRevision` for a change with the recommended probes. */
  revision: string;
  namespace: string;
  workload: { kind: string; name: string };
  name: string;
  risk: TuningRisk;
  /** Why it has that risk. */
  summary: string;
  hasPods: boolean;
  /** It has a verdict, whose remedy is then the only thing that can be recommended. */
  inTriage: boolean;
  headroom: Headrooms;
  evidence: EvidenceCounts;
  /** How to get the evidence that is missing, or why nothing can be recommended. */
  nextStep: string | null;
  /** Its `effect` is the replay of the container's history. */
  recommended: Recommendation | null;
  /** Why its probes cannot be patched from here. */
  locked: string | null;
  probeOwner: Container['probeOwner'];
}

export interface TuningPage {
  /** Worst first. */
  containers: Tuning[];
  total: number;
  /** These follow `namespace` and `q` alone. */
  counts: Record<TuningRisk, number>;
  synced: boolean;
}

export interface ContainerTuning {
  /** Null for a container that has no probes. */
  tuning: Tuning | null;
  evidence: Evidence;
}

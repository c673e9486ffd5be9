import type { ProbeType } from './probe';
import type { FailureMode } from './timing';

// What has been seen of a container's present image. Times are in milliseconds, and lengths in seconds.

/** Responses that took about as long as each other. */
export interface ResponseGroup {
  /** An estimate, since the kubelet's histogram has wide buckets. */
  seconds: number;
  count: number;
}

/** The attempts of one probe in one period, in all pods. */
export interface LatencySpan {
  probe: ProbeType;
  /** The kubelet times only what passes within the timeout. A test waits longer. */
  origin: 'metrics' | 'test';
  from: number;
  to: number;
  /** Fastest first. */
  responses: ResponseGroup[];
  failed: number;
}

/** A probe sees an app only once in a period, so it can only bound how long something lasted. */
export interface Episode {
  at: number;
  atLeast: number;
  /** Null where the container was killed before it ended. */
  atMost: number | null;
}

export interface Start extends Episode {
  /** How the app failed until it was up. */
  mode: FailureMode;
  /** False where only a readiness probe with another call timed it, which may pass before the liveness call would. */
  isDirect: boolean;
}

/** A time in which a started app did not pass its liveness check. */
export interface Stall extends Episode {
  mode: FailureMode;
  /** The app was only slow, and a probe with this timeout passes. Null where it may not have responded at all. */
  passesWithTimeout: number | null;
}

/** Each list is oldest first, and leaves out what happened during an incident. */
export interface Evidence {
  /** For how long its probes are known to have run. */
  watchedSeconds: number;
  latency: LatencySpan[];
  starts: Start[];
  stalls: Stall[];
  /** Liveness failures that were only counted, so that any of one group may have come in a row, for `atMost`. */
  looseFailures: { at: number; count: number; atMost: number }[];
  /** Each time that a probe of the started app began to time out. */
  timeouts: { at: number; probe: ProbeType; timeoutSeconds: number }[];
}

import type { ProbeType } from '../probe/probe';

/** The kubelet's own count of one probe's attempts in one pod, across restarts. Unlike events, it is not throttled. */
export interface ProbeCounters {
  passed: number;
  failed: number;
  /** Of the attempts that passed, since the kubelet times no others. `p99Seconds` is a bucket's upper bound. */
  latency: { meanSeconds: number; p99Seconds: number | null } | null;
}

/** Of one container in one pod. What was not measured is absent or null, never zero. */
export interface ReplicaMetrics {
  probes: Partial<Record<ProbeType, ProbeCounters>>;
  /** The share of recent CPU periods in which it was throttled, from 0 to 1. */
  throttledShare: number | null;
  /** Its working set. */
  memoryBytes: number | null;
}

export function replicaKey(podUid: string, container: string): string {
  return `${podUid}/${container}`;
}

import type { Span } from '../../history/merge-spans';
import type { Replica } from '../../model/kubernetes/workload';
import { timingOf, type ProbeType, type Timing } from '../../model/probe/probe';
import type { ProbeCounts } from '../../sources/metrics/probe-totals';
import { responseGroupsOf } from '../../sources/metrics/response-groups';

/** While a container is not ready, the kubelet also runs its readiness probe whenever the pod's status changes. */
const UNSCHEDULED_ATTEMPTS = 2;

export interface Increase {
  from: number;
  to: number;
  counts: ProbeCounts;
  /** The running container had been ready before `from`. */
  wasReady: boolean;
}

/** The most attempts that can have failed in this time only because the container was starting. */
function failuresWhileStarting({ pod, status }: Replica, type: ProbeType, timing: Timing, increase: Increase): number {
  const { from, wasReady } = increase;
  if (type === 'startup') return Infinity;
  if (wasReady || !status?.startedAt) return 0;
  if (!status.ready || !pod.ready || pod.readyChangedAt === null) return Infinity;
  if (pod.readyChangedAt < from - 1000) return 0;
  const firstAttemptAt = Math.max(from, status.startedAt + timing.initialDelaySeconds * 1000);
  // Kubernetes rounds both times down to seconds.
  const attempts = Math.ceil((pod.readyChangedAt + 1000 - firstAttemptAt) / 1000 / timing.periodSeconds);
  const inOneStart =
    type === 'readiness' ? attempts + UNSCHEDULED_ATTEMPTS : Math.min(attempts, timing.failureThreshold - 1);
  return Math.max(0, inOneStart) * (from <= pod.createdAt ? status.restarts + 1 : 1);
}

export function spanOf(replica: Replica, type: ProbeType, increase: Increase): Span[] {
  const timing = timingOf(replica.spec.probes[type]);
  if (!timing) return [];
  const { from, to, counts } = increase;
  const failed = Math.max(0, counts.failed - failuresWhileStarting(replica, type, timing, increase));
  return [{ from, to, responses: responseGroupsOf(counts, timing.timeoutSeconds), failed }];
}

import { amountOf, formatMemory } from '../../model/kubernetes/quantity';
import type { OomKill } from '../../model/kubernetes/resources';
import { formatSeconds } from '../../model/text/format';
import type { Replica } from '../../model/kubernetes/workload';
import { lifetimeOf } from './ending';
import { secondsBetween } from './events';

/** Below this, two lifetimes may differ only by how busy the node was. */
const MIN_DELAY_SECONDS = 5;
/** A steady leak gains at least as much time as memory, in proportion. Half of that allows for an uneven load. */
const MIN_SHARE_OF_GAIN = 0.5;

/** In bytes: the container's own, or its pod's if that is lower. */
function memoryLimitOf({ spec, pod }: Replica): number | null {
  const limits = [spec.resources.memoryLimit, pod.spec.memoryLimit].flatMap((limit) => amountOf(limit) || []);
  return limits.length > 0 ? Math.min(...limits) : null;
}

/** Whether its probes kept the pod unready for all of the last instance's life. */
function endedWhileStarting({ pod, spec: { probes, role }, status }: Replica): boolean {
  const startedAt = status?.termination?.startedAt;
  if (role === 'init') return true;
  if (!(probes.readiness ?? probes.startup) || pod.ready || !startedAt) return false;
  return secondsBetween(startedAt, pod.readyChangedAt ?? 0) < 1;
}

/** Null unless the replica's last instance was OOMKilled under a limit. */
export function oomKillOf(replica: Replica): OomKill | null {
  const termination = replica.status?.termination;
  const seconds = termination?.reason === 'OOMKilled' ? lifetimeOf(termination) : null;
  const limitBytes = memoryLimitOf(replica);
  if (seconds === null || limitBytes === null) return null;
  return { limitBytes, seconds, whileStarting: endedWhileStarting(replica) };
}

export function longestOomKill(replicas: Replica[]): OomKill | null {
  return replicas.flatMap((replica) => oomKillOf(replica) ?? []).sort((a, b) => b.seconds - a.seconds)[0] ?? null;
}

/** Whether the higher limit made the container live longer and no more, as it does with a leak. */
export function isOnlyDelayed(lower: OomKill, higher: OomKill): boolean {
  const gain = higher.limitBytes / lower.limitBytes - 1;
  const delay = higher.seconds - lower.seconds;
  return (
    gain > 0 && !higher.whileStarting && delay >= Math.max(MIN_DELAY_SECONDS, MIN_SHARE_OF_GAIN * gain * lower.seconds)
  );
}

export function describeDelay(lower: OomKill, higher: OomKill): string {
  const [before, after] = [lower, higher].map(
    ({ seconds, limitBytes }) => `${formatSeconds(seconds)} with ${formatMemory(limitBytes)}`,
  );
  return `More memory only delayed the OOM kill: it came after ${before}, and after ${after}.`;
}

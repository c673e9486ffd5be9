import type { ContainerStep, HealthyPeriod } from '../../history/stored-change';
import { ACTION_WORDS } from '../../model/api/action-words';
import { countOf, formatSeconds, listOf } from '../../model/text/format';
import { formatMemory } from '../../model/kubernetes/quantity';
import type { Replica } from '../../model/kubernetes/workload';
import type { TriageContext } from '../../triage/context';
import { failuresOf, lastOf, secondsBetween } from '../../triage/symptoms/events';

// The last stage of a change: every pod has the change and is ready, and has to stay so.

/** As a share of the use. Less than this is noise. */
const MAX_MEMORY_GROWTH = 0.02;

export interface Watched {
  watch: HealthyPeriod;
  /** The evidence, once there is enough. */
  proof: string | null;
}

function lastFailureAt(replica: Replica, since: number): number {
  const { pod, status } = replica;
  const readyAt = pod.readyChangedAt ?? 0;
  const failures = failuresOf(replica).filter(({ signal, lastAt }) => {
    // Every new pod fails its startup and readiness probes until it has started.
    const whileStarting = signal.probe !== 'liveness' && lastAt <= readyAt;
    return signal.result !== 'warning' && !whileStarting;
  });
  // Events may be held back, and a flap shows anyway. A pod that an autoscaler adds is not a failure.
  const flappedAt = pod.createdAt < since && pod.ready ? readyAt : 0;
  return Math.max(lastOf(failures), status?.termination?.finishedAt ?? 0, flappedAt);
}

function countAttempts(replicas: Replica[], { metrics }: TriageContext): HealthyPeriod['counted'] {
  const counters = replicas.flatMap(({ pod }) => {
    const { liveness, readiness } = metrics?.(pod.ref.uid)?.probes ?? {};
    return [liveness, readiness].filter((probe) => probe !== undefined);
  });
  if (counters.length === 0) return null;
  return counters.reduce((sum, { passed, failed }) => ({ passed: sum.passed + passed, failed: sum.failed + failed }), {
    passed: 0,
    failed: 0,
  });
}

function nextWatch(
  former: HealthyPeriod | null,
  replicas: Replica[],
  counted: HealthyPeriod['counted'],
  now: number,
): HealthyPeriod {
  const base = former?.counted;
  if (!former || (base && counted && counted.failed > base.failed)) return { ...former, since: now, counted };
  // Pods that have all been replaced prove nothing for those that came after them.
  const oldestPodAt = Math.min(...replicas.map(({ pod }) => pod.createdAt));
  const since = Math.max(former.since, oldestPodAt, ...replicas.map((replica) => lastFailureAt(replica, former.since)));
  // Counts fall when a pod leaves or a kubelet restarts.
  const comparable = base && (!counted || (counted.passed >= base.passed && counted.failed === base.failed));
  return { ...former, since, counted: comparable && since === former.since ? base : counted };
}

/** After an OOM kill, the period starts again whenever the use has grown, so that no leak that shows is called cured. */
function withMemoryUse(watch: HealthyPeriod, replicas: Replica[], { metrics, now }: TriageContext): HealthyPeriod {
  const memoryBytes = Math.max(...replicas.map(({ pod }) => metrics?.(pod.ref.uid)?.memoryBytes ?? 0));
  return memoryBytes > (watch.memoryBytes ?? 0) * (1 + MAX_MEMORY_GROWTH)
    ? { ...watch, since: now, memoryBytes }
    : watch;
}

function describeMemoryUse({ memoryBytes }: HealthyPeriod): string {
  return memoryBytes
    ? ` Memory use did not grow beyond about ${formatMemory(memoryBytes)}.`
    : ' Memory use is not measured, so a slower leak would not show yet.';
}

export function watchStep(
  step: ContainerStep,
  replicas: Replica[],
  context: TriageContext,
  seesEvents: boolean,
): Watched {
  const counted = countAttempts(replicas, context);
  const afterOom = step.causeBefore === 'oom';
  const next = nextWatch(step.watch, replicas, counted, context.now);
  const watch = afterOom ? withMemoryUse(next, replicas, context) : next;
  const passes = counted && watch.counted && counted.passed - watch.counted.passed;
  if (secondsBetween(watch.since, context.now) < step.quietSeconds || passes === 0) return { watch, proof: null };

  const stayed = `${countOf(replicas.length, 'pod')} on ${ACTION_WORDS[step.action].next} stayed ready for ${formatSeconds(step.quietSeconds)}`;
  const absent = listOf(['no restart', ...(seesEvents ? ['no probe failure'] : [])]);
  const tally = passes ? ` The kubelet counted ${countOf(passes, 'more attempt')}, and all passed.` : '';
  return {
    watch,
    proof: `${stayed}, with ${absent}.${tally || (seesEvents ? '' : ' Probe failures are unknown, because events cannot be read.')}${afterOom ? describeMemoryUse(watch) : ''}`,
  };
}

import { replicaKey, type ProbeCounters, type ReplicaMetrics } from '../../model/kubernetes/metrics';
import { PROBE_TYPES } from '../../model/probe/probe';
import type { MeasuredPod } from './metrics-reader';
import { CPU_SERIES, isCount, MEMORY_SERIES, ownLabel, parseNumber, PROBE_SERIES, type MetricSample } from './series';

/** Older cAdvisors list a pod's sandbox as a container of this name. */
const SANDBOX = 'POD';

function groupByReplica(pods: MeasuredPod[], samples: MetricSample[]): Map<string, MetricSample[]> {
  const uids = new Set(pods.map(({ ref }) => ref.uid));
  const uidByName = new Map(pods.map(({ ref }) => [`${ref.namespace}/${ref.name}`, ref.uid]));
  const groups = new Map<string, MetricSample[]>();
  for (const sample of samples) {
    // A StatefulSet's pod inherits its predecessor's name, so the name serves only for series that have no UID.
    const uid =
      sample.labels.get('pod_uid') || uidByName.get(`${ownLabel(sample, 'namespace')}/${ownLabel(sample, 'pod')}`);
    const container = ownLabel(sample, 'container');
    if (!uid || !uids.has(uid) || !container || container === SANDBOX) continue;
    const key = replicaKey(uid, container);
    const group = groups.get(key) ?? [];
    group.push(sample);
    groups.set(key, group);
  }
  return groups;
}

function named(samples: MetricSample[], name: string): MetricSample[] {
  return samples.filter((sample) => sample.name === name);
}

/** Several copies of a counter are one kubelet scraped several times, and the highest is the freshest. */
function freshest(copies: MetricSample[]): number | null {
  return copies.length > 0 ? copies.reduce((highest, { value }) => Math.max(highest, value), 0) : null;
}

function total(samples: MetricSample[]): number {
  return samples.reduce((sum, { value }) => sum + value, 0);
}

function latencyOf(samples: MetricSample[]): ProbeCounters['latency'] {
  const count = freshest(named(samples, PROBE_SERIES.durationCount));
  const seconds = freshest(named(samples, PROBE_SERIES.durationSum));
  if (count === null || count < 1 || seconds === null) return null;
  const bounds = named(samples, PROBE_SERIES.durationBucket)
    .filter(({ value }) => value * 100 >= count * 99)
    .map(({ labels }) => parseNumber(labels.get('le')))
    .filter((bound) => Number.isFinite(bound) && bound >= 0);
  return { meanSeconds: seconds / count, p99Seconds: bounds.sort((a, b) => a - b)[0] ?? null };
}

function countersOf(samples: MetricSample[]): ProbeCounters | null {
  const attempts = (result: string): number | null =>
    freshest(named(samples, PROBE_SERIES.attempts).filter(({ labels }) => labels.get('result') === result));
  const [passed, failed] = [attempts('successful'), attempts('failed')];
  if (passed === null && failed === null) return null;
  // A series appears at its first increment, so beside its sibling an absent one is a true zero.
  return { passed: passed ?? 0, failed: failed ?? 0, latency: passed ? latencyOf(samples) : null };
}

function throttledShareOf(samples: MetricSample[]): number | null {
  const periods = total(named(samples, CPU_SERIES.periods));
  const throttled = named(samples, CPU_SERIES.throttled);
  return periods > 0 && throttled.length > 0 ? Math.min(1, total(throttled) / periods) : null;
}

function metricsOf(samples: MetricSample[]): ReplicaMetrics {
  const probes: ReplicaMetrics['probes'] = {};
  for (const type of PROBE_TYPES) {
    const counters = countersOf(samples.filter(({ labels }) => labels.get('probe_type')?.toLowerCase() === type));
    if (counters) probes[type] = counters;
  }
  // A container that has ended reports zero until it is removed.
  const memoryBytes = freshest(named(samples, MEMORY_SERIES)) || null;
  return { probes, throttledShare: throttledShareOf(samples), memoryBytes };
}

/** By `replicaKey`. The probe series are the kubelet's totals; the CPU series are increases over a recent span. */
export function toReplicaMetrics(pods: MeasuredPod[], samples: MetricSample[]): Map<string, ReplicaMetrics> {
  const known = samples.filter(({ value }) => isCount(value));
  return new Map(
    [...groupByReplica(pods, known)]
      .map(([key, own]) => [key, metricsOf(own)] as const)
      .filter(
        ([, { probes, throttledShare, memoryBytes }]) =>
          Object.keys(probes).length > 0 || (throttledShare ?? memoryBytes) !== null,
      ),
  );
}

import type { MeasuredPod, PodSelection } from './metrics-reader';
import { MEMORY_SERIES, PROBE_SERIES } from './series';

const THROTTLING_SPAN = '5m';
const REPLICA_LABELS = ['namespace', 'pod', 'container'].flatMap((label) => [label, `exported_${label}`]).join(',');

/** Where a pod's namespace and name end up, by which of those labels the scrape target has itself. */
const LABEL_LAYOUTS = [
  ['namespace', 'pod'],
  ['exported_namespace', 'pod'],
  ['exported_namespace', 'exported_pod'],
] as const;

export function escapeRegExp(text: string): string {
  return text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&');
}

export function selectPods(pods: MeasuredPod[]): PodSelection[] {
  return pods.map(({ ref }) => ({ namespace: ref.namespace, pattern: escapeRegExp(ref.name) }));
}

/** A string literal for a regular expression. PromQL reads JSON's escapes. */
function anyOf(patterns: string[]): string {
  return JSON.stringify([...new Set(patterns)].join('|'));
}

function inAnyLayout(pods: PodSelection[], expression: (matchers: string) => string): string {
  const namespaces = anyOf(pods.map(({ namespace }) => escapeRegExp(namespace)));
  const names = anyOf(pods.map(({ pattern }) => pattern));
  return LABEL_LAYOUTS.map(([namespace, pod]) => expression(`${namespace}=~${namespaces},${pod}=~${names}`)).join(
    ' or ',
  );
}

/** `max`, because a kubelet may be scraped by two jobs, or by both halves of a pair. */
export function probesQuery(pods: PodSelection[]): string {
  const series = anyOf(Object.values(PROBE_SERIES));
  const selected = inAnyLayout(pods, (matchers) => `{__name__=~${series},${matchers}}`);
  return `max by (__name__,${REPLICA_LABELS},pod_uid,probe_type,result,le) (${selected})`;
}

/** Each series' last sample within that time, so that a pod that ended between two steps is still seen. */
export function latestTotalsQuery(pods: PodSelection[], withinMs: number): string {
  const series = `__name__=~${anyOf(Object.values(PROBE_SERIES))},result!="successful",le!="+Inf"`;
  const latest = inAnyLayout(pods, (matchers) => `last_over_time({${series},${matchers}}[${withinMs / 1000}s])`);
  return `max by (__name__,${REPLICA_LABELS},probe_type,result,le) (${latest})`;
}

/** One result for each run of a container, which cAdvisor tells apart by `id`. */
export function recentIncreaseQuery(counter: string, pods: PodSelection[]): string {
  const increases = inAnyLayout(pods, (matchers) => `increase(${counter}{${matchers}}[${THROTTLING_SPAN}])`);
  return `max by (${REPLICA_LABELS},id) (${increases})`;
}

export function memoryQuery(pods: PodSelection[]): string {
  return `max by (__name__,${REPLICA_LABELS}) (${inAnyLayout(pods, (matchers) => `${MEMORY_SERIES}{${matchers}}`)})`;
}

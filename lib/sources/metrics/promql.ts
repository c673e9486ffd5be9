import type { MeasuredPod } from './metrics-reader';
import { MEMORY_SERIES, PROBE_SERIES } from './series';

const THROTTLING_SPAN = '5m';
const REPLICA_LABELS = ['namespace', 'pod', 'container'].flatMap((label) => [label, `exported_${label}`]).join(',');

/** Where a pod's namespace and name end up, by which of those labels the scrape target has itself. */
const LABEL_LAYOUTS = [
  ['namespace', 'pod'],
  ['exported_namespace', 'pod'],
  ['exported_namespace', 'exported_pod'],
] as const;

/** A string literal whose regular expression matches these texts and nothing else. PromQL reads JSON's escapes. */
function anyOf(texts: string[]): string {
  return JSON.stringify([...new Set(texts)].map((text) => text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&')).join('|'));
}

function inAnyLayout(pods: MeasuredPod[], expression: (matchers: string) => string): string {
  const namespaces = anyOf(pods.map(({ ref }) => ref.namespace));
  const names = anyOf(pods.map(({ ref }) => ref.name));
  return LABEL_LAYOUTS.map(([namespace, pod]) => expression(`${namespace}=~${namespaces},${pod}=~${names}`)).join(
    ' or ',
  );
}

/** `max`, because a kubelet may be scraped by two jobs, or by both halves of a pair. */
export function probesQuery(pods: MeasuredPod[]): string {
  const series = anyOf(Object.values(PROBE_SERIES));
  const selected = inAnyLayout(pods, (matchers) => `{__name__=~${series},${matchers}}`);
  return `max by (__name__,${REPLICA_LABELS},pod_uid,probe_type,result,le) (${selected})`;
}

/** One result for each run of a container, which cAdvisor tells apart by `id`. */
export function recentIncreaseQuery(counter: string, pods: MeasuredPod[]): string {
  const increases = inAnyLayout(pods, (matchers) => `increase(${counter}{${matchers}}[${THROTTLING_SPAN}])`);
  return `max by (${REPLICA_LABELS},id) (${increases})`;
}

export function memoryQuery(pods: MeasuredPod[]): string {
  return `max by (__name__,${REPLICA_LABELS}) (${inAnyLayout(pods, (matchers) => `${MEMORY_SERIES}{${matchers}}`)})`;
}

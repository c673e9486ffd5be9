import { Counter, Gauge, type Registry } from 'prom-client';

/** Every label's values come from a fixed list, or from the kubeconfig and the config file. */
const GAUGES = {
  containers: ['Containers, counted once for each workload.'],
  troubled_containers: ['Containers that have a verdict.', 'cause', 'trouble'],
  incidents: ['Groups of containers that fail together.', 'root'],
  incident_containers: ['Containers that are in an incident.', 'root'],
  findings: ['Findings of the audit that are not silenced.', 'rule', 'severity'],
  silenced_findings: ['Findings of the audit that are silenced.', 'rule'],
  changes: ['Recorded changes, by state.', 'state'],
  cache_state: ['1 for the state that the cache is in.', 'state'],
  cache_synced: ['1 once every readable resource has been listed.'],
  cache_stale_seconds: ['Seconds since a stale cache was last up to date; 0 if it is not stale.'],
  cache_gaps: ['Parts of the source that are not shown.', 'code'],
  cache_records: ['Records in the cache.', 'kind'],
  storage_problem: ['1 if changes and history cannot be recorded.'],
  webhook_queued_messages: ['Messages waiting to be delivered.'],
} as const;

const COUNTERS = {
  cache_relists_total: ['Times that a kind had to be listed again.', 'kind'],
  cache_errors_total: ['Lists and watches that failed.', 'kind'],
  webhook_deliveries_total: ['Messages that were delivered, queued for a retry, or dropped.', 'result'],
} as const;

const ALL = { ...GAUGES, ...COUNTERS };
type Name = keyof typeof ALL;
type LabelsOf<Of extends Name> = (typeof ALL)[Of] extends readonly [string, ...infer Labels extends string[]]
  ? Record<Labels[number], string>
  : never;

export type ReportMetric = <Of extends Name>(name: Of, value: number | boolean, labels?: LabelsOf<Of>) => void;

/** For one context, and a registry that serves one scrape. A metric that is not reported is not served. */
export function reportTo(registry: Registry, context: string): ReportMetric {
  return (short, value, labels) => {
    const [help, ...labelNames] = ALL[short];
    const name = `probedeck_${short}`;
    const options = { name, help, labelNames: ['context', ...labelNames], registers: [registry] };
    const known = registry.getSingleMetric(name) as Counter | Gauge | undefined;
    const metric = known ?? (short in COUNTERS ? new Counter(options) : new Gauge(options));
    metric.inc({ context, ...labels }, Number(value));
  };
}

export interface MetricSample {
  name: string;
  labels: ReadonlyMap<string, string>;
  value: number;
}

export const PROBE_SERIES = {
  attempts: 'prober_probe_total',
  durationSum: 'prober_probe_duration_seconds_sum',
  durationCount: 'prober_probe_duration_seconds_count',
  durationBucket: 'prober_probe_duration_seconds_bucket',
} as const;

export const CPU_SERIES = {
  periods: 'container_cpu_cfs_periods_total',
  throttled: 'container_cpu_cfs_throttled_periods_total',
} as const;

/** The memory that the kernel cannot simply reclaim. */
export const MEMORY_SERIES = 'container_memory_working_set_bytes';

/** Where a scrape target has a label of its own, Prometheus moves the kubelet's to `exported_`. */
export function ownLabel({ labels }: MetricSample, name: string): string {
  return labels.get(`exported_${name}`) ?? labels.get(name) ?? '';
}

/** No counter gets beyond that, and sums of what is larger could overflow. */
export function isCount(value: number): boolean {
  return value >= 0 && value <= Number.MAX_SAFE_INTEGER;
}

/** As Prometheus writes numbers. Anything else is NaN, which stands for unknown. */
export function parseNumber(text: string | undefined): number {
  if (text === '+Inf' || text === 'Inf') return Infinity;
  if (text === '-Inf') return -Infinity;
  return text?.trim() ? Number(text) : NaN;
}

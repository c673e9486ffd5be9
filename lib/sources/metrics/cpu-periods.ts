import { CPU_SERIES, type MetricSample } from './series';

type Periods = Record<keyof typeof CPU_SERIES, number>;

interface Run {
  labels: MetricSample['labels'];
  total: Periods;
  recent: Periods;
}

/** One node's CPU periods, for each run of each container. */
export type CpuReading = ReadonlyMap<string, Run>;

function runKey({ labels }: MetricSample): string {
  return JSON.stringify(['namespace', 'pod', 'container', 'id'].map((name) => labels.get(name)));
}

function recentPeriods(total: Periods, before: Run | undefined): Periods {
  if (!before) return total;
  const periods = total.periods - before.total.periods;
  const throttled = total.throttled - before.total.throttled;
  if (periods < 0 || throttled < 0) return total;
  // cAdvisor refreshes its numbers every 10 to 15 seconds; a read in between returns the same ones.
  return periods === 0 ? before.recent : { periods, throttled };
}

/** What is recent is what came after the previous reading, or all of a run which that reading lacks. */
export function nextCpuReading(samples: MetricSample[], previous: CpuReading | undefined): CpuReading {
  const throttledByRun = new Map(
    samples.filter(({ name }) => name === CPU_SERIES.throttled).map((sample) => [runKey(sample), sample.value]),
  );
  const reading = new Map<string, Run>();
  for (const sample of samples.filter(({ name }) => name === CPU_SERIES.periods)) {
    const key = runKey(sample);
    const throttled = throttledByRun.get(key);
    if (throttled === undefined) continue;
    const total = { periods: sample.value, throttled };
    reading.set(key, { labels: sample.labels, total, recent: recentPeriods(total, previous?.get(key)) });
  }
  return reading;
}

export function recentIncreases(reading: CpuReading): MetricSample[] {
  return [...reading.values()].flatMap(({ labels, recent }) => [
    { name: CPU_SERIES.periods, labels, value: recent.periods },
    { name: CPU_SERIES.throttled, labels, value: recent.throttled },
  ]);
}

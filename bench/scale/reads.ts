import { until } from '../../e2e/support/until';
import type { ContainerPage } from '../../lib/model/api/container';
import { percentile, POLLING } from './sampling';
import type { Subject } from './subject';

const WARM_UP = 50;
const SAMPLES = 200;

/** What the screens ask for. */
export const READS = {
  'Filtered, sorted page': 'containers?q=service+app&missing=startup&sort=restarts&limit=100',
  'A page with a new filter': 'containers?q=service+UNSEEN&sort=restarts&limit=100',
  Triage: 'triage?limit=50',
  Status: 'status',
  Audit: 'audit?limit=50',
  Tune: 'tuning?limit=50',
  Findings: 'findings?limit=50',
};

export type Read = keyof typeof READS;

/** From its first request to the cluster, until it gives a whole list. */
export async function measureSync({ probedeck, clusterRequests }: Subject, signal: AbortSignal): Promise<number> {
  const synced = async (): Promise<boolean> => (await probedeck.api<ContainerPage>('containers?limit=1')).body.synced;
  await until('the first sync', { ...POLLING, everyMs: 100, signal }, synced);
  return performance.now() - (clusterRequests[0]?.at ?? NaN);
}

/** The p95 of each, in milliseconds. */
export async function measureReads(subject: Subject): Promise<Record<Read, number>> {
  const results = [];
  for (const [name, path] of Object.entries(READS)) {
    const times: number[] = [];
    while (times.length < WARM_UP + SAMPLES)
      times.push(await subject.time(path.replace('UNSEEN', String(times.length))));
    results.push([name, percentile(times.slice(WARM_UP), 0.95)]);
  }
  return Object.fromEntries(results) as Record<Read, number>;
}

import type { AssessedContainer } from '../../changes/lookup';
import { DAY_MS, HOUR_MS } from '../../model/durations';
import { isActive } from '../../model/kubernetes/records';
import { earlierPodsOf } from './earlier-pods';
import type { ContainerProbe, LatencyHistory } from './latency-history';
import type { PastRequest } from './past-spans';
import { runsSample } from './samples';

const HISTORY_MS = 14 * DAY_MS;
/** Of a larger workload, only this many of the oldest pods are read. */
const MAX_PODS = 20;
/** What a query of the last hour costs, beside one of 14 days. */
const RECENT_COST = 0.25;

export interface DueProbe extends AssessedContainer, ContainerProbe {
  key: string;
}

/** What is read with one set of queries. */
export interface PastBatch {
  from: number;
  requests: (DueProbe & PastRequest)[];
  /** In probes of single pods, each of which has 14 series. */
  size: number;
}

/** The first of `due`, as far as they were last read at the same time and fit the size. */
export function nextBatch(due: DueProbe[], latency: LatencyHistory, now: number, maxSize: number): PastBatch {
  const earliest = Math.max(latency.horizon(), now - HISTORY_MS);
  const batch: PastBatch = { from: earliest, requests: [], size: 0 };
  for (const each of due) {
    const { container, probe } = each;
    const readUntil = latency.readUntil(each, 'prometheus');
    const from = Math.max(earliest, readUntil ?? 0);
    const isRecent = now - from < HOUR_MS;
    const running = container.replicas.filter(
      (replica) => isActive(replica.pod) && runsSample(container, replica, probe),
    );
    const replicas = running.sort((a, b) => a.pod.createdAt - b.pod.createdAt).slice(0, MAX_PODS);
    const size = batch.size + Math.max(1, replicas.length) * (isRecent ? RECENT_COST : 1);
    if (batch.requests.length > 0 && (from !== batch.from || size > maxSize)) break;
    // Prometheus finds names in its index at once, but must try a pattern on every pod that it knows.
    const earlier = isRecent || running.length > MAX_PODS ? [] : earlierPodsOf(each);
    batch.requests.push({ ...each, readUntil, replicas, earlier });
    Object.assign(batch, { from, size });
  }
  return batch;
}

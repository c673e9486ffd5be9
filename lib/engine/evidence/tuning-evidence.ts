import type { WorkloadContainer } from '../../model/kubernetes/workload';
import type { Evidence, LatencySpan } from '../../model/probe/evidence';
import { evidenceOf } from '../../tuning/evidence-of';
import type { HistoryQueries } from '../history/history-queries';
import { setupOf } from '../history/setup-of';

/** From the container's history and its measured responses. */
export function tuningEvidenceOf(
  container: WorkloadContainer,
  { history, latency, now }: { history: HistoryQueries; latency: LatencySpan[]; now: number },
): Evidence {
  // A pod's own spec, since a webhook may have rewritten the template's image.
  const spec = container.replicas.find(({ outdated }) => !outdated)?.spec ?? container.spec;
  return evidenceOf({
    now,
    probes: container.spec.probes,
    present: setupOf(spec),
    history: history.probeHistoryOf(container),
    latency,
    secondsWatchedSince: (time) => history.secondsWatched(container, time),
  });
}

import type { FailureEntry, PodHistory, PodSetup, ProbeHistory } from '../model/probe/probe-history';
import type { Database } from './database';
import { findSeries, type SeriesName } from './series';

/** Of each kind of fact. A container with more is in a loop, or is scaled all the time. */
const MAX_READ = 1000;

const COUNTED_FAILURES = '(SELECT * FROM failures WHERE NOT errored)';

type OfPod<Row> = Row & { podUid: string };

/** The latest facts of one container, by the pod that they are of. */
export function readProbeHistory(database: Database, name: SeriesName): ProbeHistory {
  const series = findSeries(database, name);
  if (series === null) return { pods: [], wholeSince: 0, disturbances: [] };
  let wholeSince = 0;
  const latest = <Row>(columns: string, table: string): Row[] => {
    const sql = `SELECT at, ${columns} FROM ${table} WHERE series = @series ORDER BY at DESC LIMIT ${MAX_READ}`;
    const rows = database.all<Row & { at: number }>(sql, { series });
    wholeSince = Math.max(wholeSince, rows[MAX_READ - 1]?.at ?? 0);
    return rows.reverse();
  };

  const pods = new Map<string, PodHistory>();
  for (const { podUid, since, setup } of latest<OfPod<{ since: number; setup: string }>>(
    'pod_uid AS podUid, since, setup',
    'setups',
  ))
    pods.set(podUid, { ...(JSON.parse(setup) as PodSetup), since, failures: [], starts: [], terminations: [] });
  const file = <Row extends { at: number }>(
    columns: string,
    table: string,
    listOf: (pod: PodHistory) => Row[],
  ): void => {
    for (const row of latest<OfPod<Row>>(`pod_uid AS podUid, ${columns}`, table)) {
      const pod = pods.get(row.podUid);
      if (pod && row.at >= pod.since) listOf(pod).push(row);
    }
  };
  file<FailureEntry>(
    'probe, kind, added, total, since, started_at AS startedAt',
    COUNTED_FAILURES,
    (pod) => pod.failures,
  );
  file('seconds', 'starts', (pod) => pod.starts);
  file('lifetime, ended_by AS by', 'terminations', (pod) => pod.terminations);
  return { pods: [...pods.values()], disturbances: latest('since', 'disturbances'), wholeSince };
}

import type { ReactNode } from 'react';
import type { Headrooms } from '@/lib/model/api/tuning';
import type { Evidence } from '@/lib/model/probe/evidence';
import type { Probes } from '@/lib/model/probe/probe';
import { spansOf } from '@/lib/model/probe/responses';
import { useStatus } from '../api/queries';
import { LimitChart } from './limit-chart';
import { episodeMark, latencyMarks } from './marks';

const MIN_PERIOD_MS = 10 * 60_000;
/** The share of the period that is left empty at each end, so that no mark sits on the edge. */
const MARGIN = 0.03;

interface EvidenceChartsProps {
  evidence: Evidence;
  headroom: Headrooms;
  probes: Probes;
}

export function EvidenceCharts({
  evidence,
  headroom: { response, start, stall },
  probes,
}: EvidenceChartsProps): ReactNode {
  const now = useStatus().data?.now;
  const charts = [
    response && {
      title: `Response time of the ${response.probe} probe`,
      limit: { name: 'timeout', seconds: response.limit },
      marks: spansOf(evidence.latency, probes, response.probe).flatMap((span) => latencyMarks(span, response.limit)),
    },
    start && {
      title: 'Start time',
      limit: { name: 'limit', seconds: start.limit },
      marks: evidence.starts.map(episodeMark),
    },
    stall && {
      title: 'Stalls',
      limit: { name: 'limit', seconds: stall.limit },
      marks: evidence.stalls.map(episodeMark),
    },
  ].flatMap((chart) => (chart?.marks.length ? chart : []));
  if (charts.length === 0 || !now) return null;

  const times = charts.flatMap(({ marks }) => marks.map(({ at }) => at));
  const to = Math.max(Date.parse(now), ...times);
  const from = Math.min(to - MIN_PERIOD_MS, ...times);
  const margin = MARGIN * (to - from);
  return (
    <div className="grid gap-x-8 gap-y-4 border-t p-4 md:grid-cols-[repeat(auto-fit,minmax(20rem,1fr))]">
      {charts.map((chart) => (
        <LimitChart key={chart.title} {...chart} period={[from - margin, to + margin]} />
      ))}
    </div>
  );
}

import type { ReactNode } from 'react';
import { describeTotals, type Activity } from '@/lib/model/api/history';

const STEP = 3;
const HEIGHT = 16;
const TICK = 3;

/** The last hour: failures as bars, and below the line a tick wherever a container ended. The line is dotted in a gap. */
export function Sparkline({ activity }: { activity: Activity }): ReactNode {
  const { from, to, failures, terminations, gaps } = activity;
  const totals = describeTotals(activity);
  const label = `Last hour: ${totals.failures}, and ${totals.terminations}${gaps.length > 0 ? '. Part of the hour was not monitored' : ''}`;
  const width = failures.length * STEP;
  const xOf = (time: string): number =>
    (width * (Date.parse(time) - Date.parse(from))) / (Date.parse(to) - Date.parse(from));
  const most = Math.max(1, ...failures);
  const base = HEIGHT - TICK - 1;
  const bars = (counts: number[], top: (count: number) => number, bottom: number): string =>
    counts.map((count, index) => (count > 0 ? `M${index * STEP + 1} ${bottom}V${top(count)}` : '')).join('');
  return (
    <svg role="img" aria-label={label} width={width} height={HEIGHT} strokeWidth={2} className="shrink-0">
      <title>{label}</title>
      <g transform={`translate(0 ${base + 0.5})`} strokeWidth={1} className="stroke-edge">
        <path d={`M0 0${gaps.map((gap) => `H${xOf(gap.from)}M${xOf(gap.to)} 0`).join('')}H${width}`} />
        <path d={gaps.map((gap) => `M${xOf(gap.from)} 0H${xOf(gap.to)}`).join('')} strokeDasharray="1 2" />
      </g>
      <path d={bars(failures, (count) => (base - 2) * (1 - count / most), base)} className="stroke-amber" />
      <path d={bars(terminations, () => base + 1, HEIGHT)} className="stroke-bad" />
    </svg>
  );
}

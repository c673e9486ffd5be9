import type { ReactNode } from 'react';
import { countOf, sumOf } from '@/lib/model/format';
import type { Activity } from '@/lib/model/history';

const STEP = 3;
const HEIGHT = 16;
const TICK = 3;

/** The last hour: failures as bars, and below the line a tick wherever a container ended. */
export function Sparkline({ activity: { failures, terminations } }: { activity: Activity }): ReactNode {
  const label = `Last hour: at least ${countOf(sumOf(failures), 'probe failure')}, and ${countOf(sumOf(terminations), 'termination')}`;
  const most = Math.max(1, ...failures);
  const base = HEIGHT - TICK - 1;
  const bars = (counts: number[], top: (count: number) => number, bottom: number): string =>
    counts.map((count, index) => (count > 0 ? `M${index * STEP + 1} ${bottom}V${top(count)}` : '')).join('');
  return (
    <svg
      role="img"
      aria-label={label}
      width={failures.length * STEP}
      height={HEIGHT}
      strokeWidth={2}
      className="shrink-0"
    >
      <title>{label}</title>
      <path d={`M0 ${base + 0.5}H${failures.length * STEP}`} strokeWidth={1} className="stroke-edge" />
      <path d={bars(failures, (count) => (base - 2) * (1 - count / most), base)} className="stroke-amber" />
      <path d={bars(terminations, () => base + 1, HEIGHT)} className="stroke-bad" />
    </svg>
  );
}

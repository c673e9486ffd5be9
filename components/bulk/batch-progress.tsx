import type { ReactNode } from 'react';
import { countWhere, itemStateIn, type BatchSummary, type ItemState } from '@/lib/model/api/batch';
import { groupBy } from '@/lib/model/collections/some';
import { STATE_BADGES } from '../changes/state-badge';
import type { Tone } from '../ui/tone';

/** From left to right: finished, failed, in progress, waiting. */
const ORDER: ItemState[] = [
  'settled',
  'cured',
  'worked-around',
  'inconclusive',
  'undone',
  'reverted',
  'superseded',
  'skipped',
  'not-cured',
  'failed',
  'stalled',
  'watching',
  'rolling-out',
  'waiting',
];
const FILLS: Record<Tone, string> = {
  good: 'bg-good',
  warn: 'bg-amber',
  bad: 'bg-bad',
  accent: 'bg-accent',
  neutral: 'bg-edge',
};

export function BatchProgress({ batch: { counts, state: batchState } }: { batch: BatchSummary }): ReactNode {
  const parts = groupBy(
    ORDER.filter((state) => counts[state]),
    (state) => itemStateIn(batchState, state),
  ).map((states) => {
    const [label, tone] = STATE_BADGES[itemStateIn(batchState, states[0])];
    return {
      label,
      fill: states[0] === 'waiting' ? 'bg-line' : FILLS[tone],
      count: countWhere(counts, (state) => states.includes(state)),
    };
  });
  return (
    <div className="flex flex-col gap-1">
      <div aria-hidden className="flex h-2 gap-px overflow-hidden rounded-full">
        {parts.map(({ label, fill, count }) => (
          <div key={label} className={fill} style={{ flexGrow: count }} />
        ))}
      </div>
      <p className="text-xs text-muted tabular-nums">
        {parts.map(({ label, count }) => `${count} ${label.toLowerCase()}`).join(' · ')}
      </p>
    </div>
  );
}

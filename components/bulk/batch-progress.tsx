import type { ReactNode } from 'react';
import type { BatchSummary, ItemState } from '@/lib/model/api/batch';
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
  const present = ORDER.filter((state) => counts[state]);
  const labelOf = (state: ItemState): string =>
    state === 'waiting' && batchState !== 'running' ? 'not applied' : STATE_BADGES[state][0].toLowerCase();
  return (
    <div className="flex flex-col gap-1">
      <div aria-hidden className="flex h-2 gap-px overflow-hidden rounded-full">
        {present.map((state) => (
          <div
            key={state}
            className={state === 'waiting' ? 'bg-line' : FILLS[STATE_BADGES[state][1]]}
            style={{ flexGrow: counts[state] }}
          />
        ))}
      </div>
      <p className="text-xs text-muted tabular-nums">
        {present.map((state) => `${counts[state]} ${labelOf(state)}`).join(' · ')}
      </p>
    </div>
  );
}

import clsx from 'clsx';
import type { ReactNode } from 'react';
import { formatSeconds, formatSpread, sumOf } from '@/lib/model/text/format';
import { HISTORY_RANGES, type ContainerHistory, type HistoryRange } from '@/lib/model/api/history';
import { Ago } from '../api/clock';
import { useHistory } from '../api/queries';
import { Select } from '../ui/fields';
import { Section } from '../ui/section';
import { GAP_FILL, HistoryChart, MARK_ICONS } from './history-chart';
import { useRange } from './use-range';

const RANGE_LABELS: Record<HistoryRange, string> = {
  '15m': 'Last 15 minutes',
  '1h': 'Last hour',
  '6h': 'Last 6 hours',
  '24h': 'Last 24 hours',
  '14d': 'Last 14 days',
};
const MARKS_LISTED = 5;

function Notes({ history: { marks, starts, terminationList, gaps } }: { history: ContainerHistory }): ReactNode {
  const lifetimes = terminationList.flatMap(({ lifetimeSeconds }) => lifetimeSeconds ?? []);
  const unwatched = sumOf(gaps.map(({ from, to }) => Date.parse(to) - Date.parse(from)));
  return (
    <ul className="flex flex-col gap-1 text-xs text-muted empty:hidden">
      {gaps.length > 0 && (
        <li className="flex gap-1.5">
          <span aria-hidden className={clsx('mt-px size-3.5 shrink-0 border border-edge', GAP_FILL)} />
          {formatSeconds(unwatched / 1000)} of this time was not monitored, or its history is no longer stored.
        </li>
      )}
      {lifetimes.length > 0 && <li>Terminated containers had run for {formatSpread(lifetimes)}.</li>}
      {starts.length > 0 && (
        <li>Successful starts took at most {formatSpread(starts.map(({ seconds }) => seconds))}.</li>
      )}
      {marks.slice(0, MARKS_LISTED).map(({ at, type, label }, index) => {
        const Icon = MARK_ICONS[type];
        return (
          <li key={index} className="flex gap-1.5 wrap-anywhere">
            <Icon aria-hidden className="mt-px size-3.5 shrink-0" />
            <span>
              {type === 'change' ? 'Change' : 'Rollout'} <Ago time={at} />: <span className="text-ink">{label}</span>
            </span>
          </li>
        );
      })}
    </ul>
  );
}

export function HistorySection({ id }: { id: string }): ReactNode {
  const [range, setRange] = useRange();
  const { data, error } = useHistory(id, range);
  return (
    <Section
      title="History"
      aside={
        <Select<HistoryRange>
          label="Time range"
          value={range}
          options={HISTORY_RANGES.map((each) => [each, RANGE_LABELS[each]])}
          onChange={setRange}
        />
      }
    >
      <div className="flex min-h-52 flex-col gap-2 card px-4 py-3">
        {data ? (
          <>
            <HistoryChart history={data} />
            <Notes history={data} />
          </>
        ) : (
          <p className="text-muted">{error?.message ?? 'Reading the history…'}</p>
        )}
      </div>
    </Section>
  );
}

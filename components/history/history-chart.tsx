import clsx from 'clsx';
import { scaleTime } from 'd3-scale';
import { Rocket, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { capitalise } from '@/lib/model/text/format';
import { describeCount, describeTotals, MAX_LISTED, type ContainerHistory } from '@/lib/model/api/history';
import { TimeAxis } from './time-axis';

export const MARK_ICONS = { change: Wrench, rollout: Rocket };

// One small tile, since a single gradient over the whole width is drawn unevenly.
export const GAP_FILL =
  'bg-[repeating-linear-gradient(135deg,var(--color-edge)_0_1px,transparent_0_50%)] bg-size-[8px_8px]';

function Bars({
  title,
  counts,
  colour,
  timeOf,
  children,
}: {
  title: string;
  counts: number[];
  colour: string;
  timeOf(index: number): string;
  children: ReactNode;
}): ReactNode {
  const most = Math.max(1, ...counts);
  return (
    <div className="border-b border-edge">
      <p className="text-2xs text-muted">{title}</p>
      <div className="relative flex h-9 items-end gap-px">
        {children}
        {counts.map((count, index) => (
          <div
            key={index}
            title={count > 0 ? `${timeOf(index)}: ${count}` : undefined}
            className={clsx('relative flex-1 rounded-t-xs', count > 0 && `min-h-0.5 ${colour}`)}
            style={{ height: `${(100 * count) / most}%` }}
          />
        ))}
      </div>
    </div>
  );
}

export function HistoryChart({ history }: { history: ContainerHistory }): ReactNode {
  const { failures, terminations, starts, marks, gaps } = history;
  const [from, to] = [Date.parse(history.from), Date.parse(history.to)];
  const scale = scaleTime([from, to], [0, 100]).clamp(true);
  const left = (time: string): { left: string } => ({ left: `${scale(new Date(time))}%` });
  const timeOf = (index: number): string => scale.invert((100 * index) / failures.length).toLocaleString();
  const totals = describeTotals(history);
  const label = `${capitalise(totals.failures)}, and ${totals.terminations}, over time`;
  const timedStarts = describeCount(starts.length, 'measured start', gaps.length > 0 || starts.length === MAX_LISTED);
  const shadedGaps = gaps.map((gap) => (
    <div
      key={gap.from}
      title={`Not monitored from ${new Date(gap.from).toLocaleString()} to ${new Date(gap.to).toLocaleString()}`}
      className={clsx('absolute inset-y-0 min-w-1', GAP_FILL)}
      style={{ ...left(gap.from), right: `${100 - scale(new Date(gap.to))}%` }}
    />
  ));
  return (
    <div role="img" aria-label={label} className="relative flex flex-col gap-2 pt-4">
      <Bars title={capitalise(totals.failures)} counts={failures} colour="bg-amber" timeOf={timeOf}>
        {shadedGaps}
      </Bars>
      <Bars title={capitalise(totals.terminations)} counts={terminations} colour="bg-bad" timeOf={timeOf}>
        {shadedGaps}
      </Bars>
      <div className="border-b border-edge">
        <p className="text-2xs text-muted">{capitalise(timedStarts)}</p>
        <div className="relative h-3">
          {shadedGaps}
          {starts.map(({ at, seconds }, index) => (
            <div
              key={index}
              title={`${new Date(at).toLocaleString()}: ready after ${seconds} s`}
              className="absolute size-2 -translate-x-1/2 rounded-full bg-good"
              style={left(at)}
            />
          ))}
        </div>
      </div>
      <TimeAxis scale={scale} className="-mt-1" />
      {marks.map(({ at, type, label }, index) => {
        const Icon = MARK_ICONS[type];
        return (
          <div
            key={index}
            title={label}
            className={clsx(
              'absolute top-0 bottom-5 flex -translate-x-1/2 flex-col items-center',
              type === 'change' ? 'text-accent' : 'text-muted',
            )}
            style={left(at)}
          >
            <Icon className="size-3.5 shrink-0" />
            <div className="flex-1 border-l border-dashed border-current" />
          </div>
        );
      })}
    </div>
  );
}

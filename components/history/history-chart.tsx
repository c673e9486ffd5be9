import clsx from 'clsx';
import { scaleTime } from 'd3-scale';
import { Rocket, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { countOf, sumOf } from '@/lib/model/format';
import type { ContainerHistory } from '@/lib/model/history';

export const MARK_ICONS = { change: Wrench, rollout: Rocket };

const DAY_MS = 86_400_000;

function Bars({
  title,
  counts,
  colour,
  timeOf,
}: {
  title: string;
  counts: number[];
  colour: string;
  timeOf(index: number): string;
}): ReactNode {
  const most = Math.max(1, ...counts);
  return (
    <div className="border-b border-edge">
      <p className="text-2xs text-muted">{title}</p>
      <div className="flex h-9 items-end gap-px">
        {counts.map((count, index) => (
          <div
            key={index}
            title={count > 0 ? `${timeOf(index)}: ${count}` : undefined}
            className={clsx('flex-1 rounded-t-xs', count > 0 && `min-h-0.5 ${colour}`)}
            style={{ height: `${(100 * count) / most}%` }}
          />
        ))}
      </div>
    </div>
  );
}

export function HistoryChart({ history }: { history: ContainerHistory }): ReactNode {
  const { failures, terminations, starts, marks } = history;
  const [from, to] = [Date.parse(history.from), Date.parse(history.to)];
  const scale = scaleTime([from, to], [0, 100]).clamp(true);
  const left = (time: string | Date): { left: string } => ({ left: `${scale(new Date(time))}%` });
  const format = new Intl.DateTimeFormat(
    undefined,
    to - from > 2 * DAY_MS
      ? { month: 'short', day: 'numeric' }
      : { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' },
  );
  const timeOf = (index: number): string => scale.invert((100 * index) / failures.length).toLocaleString();
  const totals = [
    failures.some(Boolean) ? `At least ${countOf(sumOf(failures), 'probe failure')}` : 'No probe failure seen',
    countOf(sumOf(terminations), 'termination'),
  ] as const;
  return (
    <div role="img" aria-label={`${totals.join(', and ')}, over time`} className="relative flex flex-col gap-2 pt-4">
      <Bars title={totals[0]} counts={failures} colour="bg-amber" timeOf={timeOf} />
      <Bars title={totals[1]} counts={terminations} colour="bg-bad" timeOf={timeOf} />
      <div className="border-b border-edge">
        <p className="text-2xs text-muted">{countOf(starts.length, 'timed start')}</p>
        <div className="relative h-3">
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
      <div className="relative -mt-1 h-4 text-2xs text-muted tabular-nums">
        {scale
          .ticks(4)
          .filter((tick) => Math.abs(scale(tick) - 50) < 46)
          .map((tick) => (
            <span key={tick.getTime()} className="absolute -translate-x-1/2 whitespace-nowrap" style={left(tick)}>
              {format.format(tick)}
            </span>
          ))}
      </div>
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

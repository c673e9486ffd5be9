import clsx from 'clsx';
import type { ScaleTime } from 'd3-scale';
import type { ReactNode } from 'react';

const DAY_MS = 86_400_000;

/** The scale's range is in percent. */
export function TimeAxis({ scale, className }: { scale: ScaleTime<number, number>; className: string }): ReactNode {
  const format = new Intl.DateTimeFormat(
    undefined,
    Number(scale.invert(100)) - Number(scale.invert(0)) > 2 * DAY_MS
      ? { month: 'short', day: 'numeric' }
      : { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' },
  );
  return (
    <div className={clsx('relative h-4 text-2xs text-muted tabular-nums', className)}>
      {scale
        .ticks(4)
        .filter((tick) => Math.abs(scale(tick) - 50) < 46)
        .map((tick) => (
          <span
            key={tick.getTime()}
            className="absolute -translate-x-1/2 whitespace-nowrap"
            style={{ left: `${scale(tick)}%` }}
          >
            {format.format(tick)}
          </span>
        ))}
    </div>
  );
}

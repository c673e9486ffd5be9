import clsx from 'clsx';
import { scaleLinear, scaleTime } from 'd3-scale';
import type { ReactNode } from 'react';
import { countOf, formatSeconds } from '@/lib/model/text/format';
import { TimeAxis } from '../history/time-axis';
import type { Mark, MarkShape } from './marks';

/** A limit over this multiple of the highest mark is only named, because drawing it would flatten the marks. */
const MAX_LIMIT_RATIO = 20;

const SHAPES: Record<MarkShape, string> = {
  measured: 'size-2 rounded-full bg-accent',
  bound: 'size-2.5 bg-accent [clip-path:polygon(0_10%,100%_10%,50%_100%)]',
  failed:
    'size-2.5 bg-bad [clip-path:polygon(15%_0,50%_35%,85%_0,100%_15%,65%_50%,100%_85%,85%_100%,50%_65%,15%_100%,0_85%,35%_50%,0_15%)]',
};

interface LimitChartProps {
  title: string;
  limit: { name: string; seconds: number };
  marks: Mark[];
  /** In milliseconds. */
  period: [from: number, to: number];
}

/** Durations over time, against the line at which a probe acts. */
export function LimitChart({ title, limit, marks, period }: LimitChartProps): ReactNode {
  const highest = Math.max(...marks.map(({ high }) => high));
  const drawn = limit.seconds <= MAX_LIMIT_RATIO * highest;
  const x = scaleTime(period, [0, 100]).clamp(true);
  const y = scaleLinear([0, 1.2 * Math.max(highest, drawn ? limit.seconds : 0)], [0, 100]);
  const limitText = `${limit.name} ${formatSeconds(limit.seconds)}`;
  const above = marks.filter(({ high }) => high > limit.seconds).length;
  return (
    <figure className="flex min-w-0 flex-col gap-1">
      <figcaption className="text-xs font-medium">{title}</figcaption>
      <div
        role="img"
        aria-label={`${countOf(marks.length, 'mark')}, with ${above} above the ${limitText}`}
        className="ml-11 text-2xs text-muted tabular-nums"
      >
        <div className="relative h-28 border-b border-edge">
          {y.ticks(3).map((tick) => (
            <div
              key={tick}
              className={clsx('absolute inset-x-0', tick > 0 && 'border-t')}
              style={{ bottom: `${y(tick)}%` }}
            >
              <span className="absolute right-full mr-1.5 -translate-y-1/2 whitespace-nowrap">
                {tick > 0 && tick < 0.1 ? `${Number((tick * 1000).toFixed(1))} ms` : `${tick} s`}
              </span>
            </div>
          ))}
          <div
            className={clsx(
              'absolute inset-x-0 font-medium text-bad',
              drawn ? 'border-b border-dashed border-bad' : 'top-0',
            )}
            style={drawn ? { bottom: `${y(limit.seconds)}%` } : undefined}
          >
            {drawn ? limitText : `↑ ${limitText}, far above`}
          </div>
          {marks.map(({ at, low, high, shape, description }, index) => (
            <div
              key={index}
              title={`${new Date(at).toLocaleString()}: ${description}`}
              className="absolute w-0.5 -translate-x-1/2 bg-accent/30"
              style={{ left: `${x(at)}%`, bottom: `${y(low)}%`, height: `${y(high - low)}%` }}
            >
              <div className={clsx('absolute left-1/2 -translate-1/2', SHAPES[shape])} />
            </div>
          ))}
        </div>
        <TimeAxis scale={x} className="mt-1" />
      </div>
      <ul className="ml-11 flex flex-wrap gap-x-4 text-2xs text-muted">
        {[...new Map(marks.map(({ meaning, shape }) => [meaning, shape]))].map(([meaning, shape]) => (
          <li key={meaning} className="flex items-center gap-1.5">
            <span aria-hidden className={clsx('shrink-0', SHAPES[shape])} />
            {meaning}
          </li>
        ))}
      </ul>
    </figure>
  );
}

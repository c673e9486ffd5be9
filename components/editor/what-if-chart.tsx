import clsx from 'clsx';
import { scaleLinear } from 'd3-scale';
import type { CSSProperties, ReactNode } from 'react';
import { formatSeconds, formatSpread, formatWindow } from '@/lib/model/text/format';
import type { ProbeTimeline } from '@/lib/model/probe/what-if';

/** An observed time over this multiple of the probes' window is not drawn, because it would squeeze the bars. */
const MAX_OBSERVED_RATIO = 5;

interface WhatIfChartProps {
  before: ProbeTimeline | null;
  after: ProbeTimeline | null;
  startSeconds: number | null;
  lifetimes: number[];
}

export interface TimelineLane {
  timeline: Omit<ProbeTimeline, 'probe'> | null;
  text: string;
}

interface TimelineChartProps {
  before: TimelineLane;
  after: TimelineLane;
  seen?: Pick<WhatIfChartProps, 'startSeconds' | 'lifetimes'>;
}

function Lane({ name, text, children }: { name: string; text: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <p className="text-xs text-muted">
        <span className="font-medium text-ink">{name}:</span> {text}
      </p>
      <div aria-hidden className="relative mt-0.5 h-5 rounded-sm bg-sunken">
        {children}
      </div>
    </div>
  );
}

function describe(timeline: ProbeTimeline | null): string {
  if (!timeline) return 'no probe takes action';
  const { probe, window } = timeline;
  return probe === 'readiness'
    ? `unready after ${formatWindow(window)}`
    : `killed by the ${probe} probe after ${formatWindow(window)}`;
}

function describeSeen(startSeconds: number | null, lifetimes: number[]): string {
  const parts = [
    startSeconds !== null && `● started within ${formatSeconds(startSeconds)}`,
    lifetimes.length > 0 && `✕ terminated after ${formatSpread(lifetimes)}`,
  ];
  return parts.filter(Boolean).join(', ') || 'no start or termination yet';
}

export function WhatIfChart({ before, after, ...seen }: WhatIfChartProps): ReactNode {
  const laneOf = (timeline: ProbeTimeline | null): TimelineLane => ({ timeline, text: describe(timeline) });
  return <TimelineChart before={laneOf(before)} after={laneOf(after)} seen={seen} />;
}

export function TimelineChart({ before, after, seen }: TimelineChartProps): ReactNode {
  const { startSeconds = null, lifetimes = [] } = seen ?? {};
  const reach = Math.max(10, before.timeline?.window.latest ?? 0, after.timeline?.window.latest ?? 0);
  const inView = (seconds: number | null): seconds is number =>
    seconds !== null && seconds <= MAX_OBSERVED_RATIO * reach;
  const end = Math.max(reach, ...[startSeconds, ...lifetimes].filter(inView));
  const scale = scaleLinear([0, end * 1.04], [0, 100]);
  const span = (from: number, to = from): CSSProperties => ({
    left: `${scale(from)}%`,
    width: `${scale(to) - scale(from)}%`,
  });
  const at = (seconds: number): CSSProperties => ({ left: `${scale(seconds)}%` });

  return (
    <div className="flex flex-col gap-2">
      {(
        [
          ['Now', before],
          ['After', after],
        ] as const
      ).map(([name, { timeline, text }]) => (
        <Lane key={name} name={name} text={text}>
          {timeline && (
            <>
              <div
                className="absolute inset-y-0 min-w-1 border-x-2 border-bad bg-bad/25"
                style={span(timeline.window.earliest, timeline.window.latest)}
              />
              {timeline.attempts.map(([from, to]) => (
                <div
                  key={from}
                  className={clsx(
                    'absolute inset-y-1.5 min-w-[3px] border-r border-sunken',
                    name === 'Now' ? 'bg-muted' : 'bg-accent',
                  )}
                  style={span(from, to)}
                />
              ))}
            </>
          )}
        </Lane>
      ))}
      {seen && (
        <Lane name="Observed" text={describeSeen(startSeconds, lifetimes)}>
          {inView(startSeconds) && (
            <span className="absolute -translate-x-1/2 text-xs/5 text-good" style={at(startSeconds)}>
              ●
            </span>
          )}
          {[...new Set(lifetimes)].filter(inView).map((seconds) => (
            <span key={seconds} className="absolute -translate-x-1/2 text-xs/5 text-bad" style={at(seconds)}>
              ✕
            </span>
          ))}
        </Lane>
      )}
      <div aria-hidden className="relative -mt-1 h-4 text-2xs text-muted tabular-nums">
        {scale
          .ticks(5)
          .filter((tick) => scale(tick) < 96)
          .map((tick) => (
            <span
              key={tick}
              className={clsx('absolute whitespace-nowrap', tick > 0 && '-translate-x-1/2')}
              style={at(tick)}
            >
              {tick} s
            </span>
          ))}
      </div>
    </div>
  );
}

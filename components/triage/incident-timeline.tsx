import type { ReactNode } from 'react';
import type { TimelineEntry } from '@/lib/model/api/incident';

export function IncidentTimeline({ entries }: { entries: TimelineEntry[] }): ReactNode {
  return (
    <ol aria-label="Timeline" className="flex min-w-0 flex-col gap-0.5 text-xs text-muted">
      {entries.map(({ at, text }) => (
        <li key={text} className="flex gap-3">
          <time dateTime={at} title={at} className="shrink-0 tabular-nums">
            {new Date(at).toLocaleTimeString([], { hourCycle: 'h23' })}
          </time>
          <span className="line-clamp-2 min-w-0 wrap-anywhere">{text}</span>
        </li>
      ))}
    </ol>
  );
}

import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EventSummary } from '@/lib/model/api/container';
import { truncate } from '@/lib/model/text/format';
import { visible } from '@/lib/model/text/visible';
import { Ago } from '../api/clock';
import { Badge } from '../ui/badge';
import { DataTable } from '../ui/data-table';
import { Section } from '../ui/section';

export function Events({ events, withheld }: { events: EventSummary[]; withheld?: boolean }): ReactNode {
  return (
    <Section title="Events" aside="Real counts may be higher, because the kubelet rate-limits events.">
      {events.length === 0 ? (
        <p className="card p-4 text-muted">
          {withheld
            ? 'You do not have permission to list events in this namespace.'
            : 'No events to show. Kubernetes keeps them for about an hour.'}
        </p>
      ) : (
        <DataTable label="Event list" columns={['Last reported', 'Reason', 'Count', 'Message', 'Pod']}>
          {events.map(({ uid, lastAt, warning, reason, count, message, pod }) => (
            <tr key={uid}>
              <td className="text-muted">
                <Ago time={lastAt} />
              </td>
              <td>
                <Badge tone={warning ? 'warn' : 'neutral'} icon={warning ? TriangleAlert : undefined}>
                  {truncate(visible(reason), 40)}
                </Badge>
              </td>
              <td className="tabular-nums">{count}</td>
              <td className="w-full min-w-80 font-mono text-xs/5 wrap-anywhere whitespace-pre-wrap">
                {visible(message)}
              </td>
              <td className="font-mono text-xs/5 whitespace-nowrap text-muted">{truncate(visible(pod), 64)}</td>
            </tr>
          ))}
        </DataTable>
      )}
    </Section>
  );
}

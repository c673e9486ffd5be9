import type { ReactNode } from 'react';
import type { ListedContainer } from '@/lib/model/api/container';
import { countOf } from '@/lib/model/text/format';
import { Link } from '../context/link';
import { Sparkline } from '../history/sparkline';
import { Badge } from '../ui/badge';
import { TroubleBadge } from './trouble-badge';

interface TroubleRowProps {
  container: ListedContainer;
  /** Defaults to the tab's context. */
  context?: string;
  /** The verdict's column, and that of the next step. */
  children: ReactNode;
}

export function TroubleRow({ container, context, children }: TroubleRowProps): ReactNode {
  const { id, namespace, workload, name, role, trouble, verdict, restarts, pods, activity } = container;
  return (
    <li
      aria-label={`${workload.name} / ${name}`}
      className="grid gap-x-6 gap-y-2 px-4 py-3 md:grid-cols-[15rem_minmax(0,1fr)] lg:grid-cols-[16rem_minmax(0,1fr)_18rem]"
    >
      <div className="flex min-w-0 flex-col gap-1">
        <p className="line-clamp-4 wrap-anywhere">
          <Link href={`/containers/${id}`} context={context} className="font-medium link">
            {workload.name} / {name}
          </Link>{' '}
          {role !== 'app' && <Badge>{role}</Badge>}
        </p>
        <p className="line-clamp-3 text-xs wrap-anywhere text-muted">
          {workload.kind} in {namespace}
        </p>
        <p className="flex flex-wrap items-center gap-x-2 text-xs text-muted tabular-nums">
          {trouble && <TroubleBadge trouble={trouble} recovered={verdict?.recovered} />}
          {countOf(restarts, 'restart')} · {pods.ready}/{pods.total} ready now
        </p>
        {activity && <Sparkline activity={activity} />}
      </div>
      {children}
    </li>
  );
}

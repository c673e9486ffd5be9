import Link from 'next/link';
import type { ReactNode } from 'react';
import type { ListedContainer } from '@/lib/model/container';
import { countOf, listOf, truncate } from '@/lib/model/format';
import { Sparkline } from '../history/sparkline';
import { Badge } from '../ui/badge';
import { EndingText } from './ending-text';
import { NextStep } from './next-step';
import { TroubleBadge } from './trouble-badge';
import { VerdictText } from './verdict-text';

export function TroubleItem({ container }: { container: ListedContainer }): ReactNode {
  const { id, namespace, workload, name, role, trouble, verdict, restarts, pods, lastTermination, activity } =
    container;
  return (
    <li
      aria-label={`${workload.name} / ${name}`}
      className="grid gap-x-6 gap-y-2 px-4 py-3 md:grid-cols-[15rem_minmax(0,1fr)] lg:grid-cols-[16rem_minmax(0,1fr)_18rem]"
    >
      <div className="flex min-w-0 flex-col gap-1">
        <p className="line-clamp-4 wrap-anywhere">
          <Link href={`/containers/${id}`} prefetch={false} className="font-medium link">
            {workload.name} / {name}
          </Link>{' '}
          {role === 'sidecar' && <Badge>sidecar</Badge>}
        </p>
        <p className="line-clamp-3 text-xs wrap-anywhere text-muted">
          {workload.kind} in {namespace}
        </p>
        <p className="flex flex-wrap items-center gap-x-2 text-xs text-muted tabular-nums">
          {trouble && <TroubleBadge trouble={trouble} />}
          {countOf(restarts, 'restart')} · {pods.ready}/{pods.total} ready
        </p>
        {activity && <Sparkline activity={activity} />}
      </div>
      {verdict && (
        <VerdictText verdict={verdict}>
          {verdict.rollout && (
            <p className="text-warn">
              It began with a rollout ({truncate(listOf(verdict.rollout.changes), 160)}): consider going back first.
            </p>
          )}
          {trouble === 'restarting' && lastTermination && (
            <p className="text-xs text-muted">
              <EndingText termination={lastTermination} />
            </p>
          )}
        </VerdictText>
      )}
      <NextStep container={container} />
    </li>
  );
}

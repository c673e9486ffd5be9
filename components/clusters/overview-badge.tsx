import { CircleCheck, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '../ui/badge';
import { useClusterOverview } from './use-cluster-overview';

/** So that a cluster whose section is far down the page is not missed. */
export function OverviewBadge({ context }: { context: string }): ReactNode {
  const overview = useClusterOverview(context, { polls: false });
  if (!overview) return null;
  if ('failure' in overview || overview.status.source.problem) {
    return (
      <Badge tone="bad" icon={Unplug}>
        Not connected
      </Badge>
    );
  }
  const { status, troubled } = overview;
  if (troubled.total > 0) return <Badge tone="bad">{troubled.total} failing</Badge>;
  if (!status.source.synced || status.containers === 0) return null;
  if (status.source.gaps.length > 0) return <Badge tone="warn">Partly read</Badge>;
  return (
    <Badge tone="good" icon={CircleCheck}>
      None failing
    </Badge>
  );
}

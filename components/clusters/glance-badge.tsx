import { CircleCheck, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '../ui/badge';
import { useGlance } from './use-glance';

/** So that a cluster whose section is far down the page is not missed. */
export function GlanceBadge({ context }: { context: string }): ReactNode {
  const glance = useGlance(context, { leads: false });
  if (!glance) return null;
  if ('failure' in glance || glance.status.source.problem) {
    return (
      <Badge tone="bad" icon={Unplug}>
        Not connected
      </Badge>
    );
  }
  const { status, troubled } = glance;
  if (troubled.total > 0) return <Badge tone="bad">{troubled.total} in trouble</Badge>;
  if (!status.source.synced || status.containers === 0) return null;
  if (status.source.gaps.length > 0) return <Badge tone="warn">Partly read</Badge>;
  return (
    <Badge tone="good" icon={CircleCheck}>
      No trouble
    </Badge>
  );
}

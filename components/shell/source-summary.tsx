import { Tag } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStatus } from '../api/queries';
import { ContextSwitcher } from '../context/context-switcher';
import { ContextBadges } from '../context/context-badges';
import { useTabContext } from '../context/tab-context';
import { Badge } from '../ui/badge';
import { ConnectionBadge } from './connection-badge';

/** Which cluster, as whom, and whether the data is live. */
export function SourceSummary({ connected }: { connected: boolean }): ReactNode {
  const context = useTabContext();
  const status = useStatus().data;
  const name = context ?? status?.source.name;
  return (
    <div className="flex min-w-0 flex-wrap items-center gap-x-2 gap-y-1">
      {status?.label && (
        <span className="flex min-w-0 *:max-w-full" title={status.label}>
          <Badge tone="accent" icon={Tag}>
            <span className="truncate">{status.label}</span>
          </Badge>
        </span>
      )}
      {name && <ContextSwitcher name={name} user={status?.source.user} />}
      {status && <ContextBadges {...status} />}
      {status && (
        <span role="status" aria-label="Connection" className="flex">
          <ConnectionBadge source={status.source} connected={connected} />
        </span>
      )}
    </div>
  );
}

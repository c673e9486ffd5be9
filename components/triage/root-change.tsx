import type { ReactNode } from 'react';
import type { IncidentRoot } from '@/lib/model/api/incident';
import { Ago } from '../api/clock';
import { StateBadge } from '../changes/state-badge';
import { useRecentChanges } from './use-recent-changes';

/** A root that was fixed has no row, and the containers that it affected are listed until they have stayed healthy. */
export function RootChange({ root, since }: { root: IncidentRoot; since: string }): ReactNode {
  const change = useRecentChanges().find(
    ({ steps, createdAt, undoes }) =>
      !undoes &&
      createdAt >= since &&
      steps.some(
        ({ workload }) =>
          workload.kind === root.kind && workload.namespace === root.namespace && workload.name === root.name,
      ),
  );
  if (!change || !['rolling-out', 'watching', 'cured'].includes(change.state)) return null;
  return (
    <p className="px-4 py-2.5 wrap-anywhere">
      <StateBadge state={change.state} /> {root.name} was changed <Ago time={change.createdAt} />. {change.summary}.{' '}
      <span className="text-muted">
        The containers below stay listed until they have been healthy for a few minutes.
      </span>
    </p>
  );
}

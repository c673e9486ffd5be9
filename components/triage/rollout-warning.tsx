import type { ReactNode } from 'react';
import type { ListedContainer } from '@/lib/model/api/container';
import { listOf, truncate } from '@/lib/model/text/format';
import { Link } from '../context/link';

/** `context` is the tab's own, unless given. */
export function RolloutWarning({
  container: { id, verdict },
  context,
}: {
  container: ListedContainer;
  context?: string;
}): ReactNode {
  if (!verdict?.rollout) return null;
  return (
    <p className="text-warn">
      It began with a rollout ({truncate(listOf(verdict.rollout.changes), 160)}): consider{' '}
      <Link href={`/containers/${id}`} context={context} className="link">
        going back
      </Link>{' '}
      first.
    </p>
  );
}

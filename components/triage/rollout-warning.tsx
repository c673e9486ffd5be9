import type { ReactNode } from 'react';
import type { ListedContainer } from '@/lib/model/api/container';
import { offersRollback } from '@/lib/model/api/verdict';
import { listOf, truncate } from '@/lib/model/text/format';
import { Link } from '../context/link';

/** `context` defaults to the tab's context. */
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
      The failures started with a rollout ({truncate(listOf(verdict.rollout.changes), 160)}).{' '}
      {!offersRollback(verdict) && (
        <>
          Consider{' '}
          <Link href={`/containers/${id}`} context={context} className="link">
            rolling back
          </Link>{' '}
          first.
        </>
      )}
    </p>
  );
}

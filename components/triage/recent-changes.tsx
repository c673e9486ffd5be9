import type { ReactNode } from 'react';
import { isInProgress } from '@/lib/model/api/change';
import { useReverts } from '../api/queries';
import { ChangeList } from '../changes/change-list';
import { Link } from '../context/link';
import { Section } from '../ui/section';
import { useRecentChanges } from './use-recent-changes';

const FINISHED_SHOWN = 5;

/** A fixed container leaves the list above long before the fix is verified, so its change is shown in its place. */
export function RecentChanges({ namespace }: { namespace: string | null }): ReactNode {
  const reverted = useReverts().data?.changes ?? [];
  const changes = useRecentChanges()
    .filter(({ target }) => !namespace || target.namespace === namespace)
    .filter(({ id }) => !reverted.some((change) => change.id === id))
    .filter((change, index) => isInProgress(change) || index < FINISHED_SHOWN);
  if (changes.length === 0) return null;
  return (
    <Section
      title="Recent changes"
      aside={
        <Link href="/changes" className="link">
          All changes
        </Link>
      }
    >
      <ChangeList changes={changes} />
    </Section>
  );
}

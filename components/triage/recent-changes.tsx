import Link from 'next/link';
import type { ReactNode } from 'react';
import type { Change } from '@/lib/model/change';
import { useChanges, useStatus } from '../api/queries';
import { ChangeList } from '../changes/change-list';
import { Section } from '../ui/section';

const RECENT_MS = 30 * 60_000;

function isFollowed({ state }: Change): boolean {
  return state === 'rolling-out' || state === 'stalled' || state === 'watching';
}

/** A fixed container leaves the list above long before the fix is proved, so its change is shown in its place. */
export function RecentChanges(): ReactNode {
  const now = Date.parse(useStatus().data?.now ?? '');
  const changes = (useChanges({ limit: 5 }).data?.pages[0]?.changes ?? []).filter(
    (change) => isFollowed(change) || (change.state !== 'undone' && now - Date.parse(change.createdAt) < RECENT_MS),
  );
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

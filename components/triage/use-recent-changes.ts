import { isInProgress, type Change } from '@/lib/model/api/change';
import { useChanges, useStatus } from '../api/queries';

const RECENT_MS = 30 * 60_000;

/** Newest first. */
export function useRecentChanges(): Change[] {
  const now = Date.parse(useStatus().data?.now ?? '');
  return (useChanges({ limit: 20 }).data?.pages[0]?.changes ?? []).filter(
    (change) => isInProgress(change) || (change.state !== 'undone' && now - Date.parse(change.createdAt) < RECENT_MS),
  );
}

import { useQuery } from '@tanstack/react-query';
import type { GitStates } from '@/lib/model/api/git';
import { get } from './client';
import { useStatus } from './queries';

/** Undefined without --repo. It is polled, since no event tells of a merge or a pull. */
export function useGitStates(): GitStates['changes'] | undefined {
  const status = useStatus().data;
  return useQuery({
    queryKey: ['git'],
    queryFn: ({ signal }) => get<GitStates>('git', signal),
    enabled: Boolean(status?.hasRepo),
    staleTime: 2000,
    refetchInterval: 5000,
  }).data?.changes;
}

import { useQuery } from '@tanstack/react-query';
import { fetchOverview, type ClusterOverview } from './cluster-overview';

const POLL_INTERVAL_MS = 3000;

/** Only the caller with `polls` makes requests. The others share its result. */
export function useClusterOverview(context: string, { polls }: { polls: boolean }): ClusterOverview | undefined {
  return useQuery({
    queryKey: ['overview', context],
    queryFn: ({ signal, client, queryKey }) =>
      fetchOverview(context, client.getQueryData<ClusterOverview>(queryKey), signal),
    enabled: polls,
    refetchInterval: POLL_INTERVAL_MS,
    refetchOnWindowFocus: true,
    gcTime: 0,
  }).data;
}

import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { HealthCheckDetail, HealthCheckList } from '@/lib/model/health-check/view';
import { get } from './client';
import { useStatus } from './queries';

/** Makes no request if the source has no health checks. */
export function useHealthChecks(q: string): UseQueryResult<HealthCheckList> {
  const status = useStatus().data;
  const count = status?.healthChecks ?? 0;
  return useQuery({
    queryKey: ['containers', 'health-checks', { q, any: count > 0 }],
    queryFn: ({ signal }) =>
      count > 0 ? get<HealthCheckList>('health-checks', signal, { q }) : { healthChecks: [], findings: [] },
    // An empty list from before then would stand in for the real one while that loads.
    enabled: status !== undefined,
    placeholderData: keepPreviousData,
  });
}

export function useHealthCheck(id: string): UseQueryResult<HealthCheckDetail> {
  return useQuery({
    queryKey: ['containers', 'health-checks', id],
    queryFn: ({ signal }) => get<HealthCheckDetail>(`health-checks/${id}`, signal),
    // An editor that a link opens must not start from an earlier visit's values.
    gcTime: 0,
  });
}

import {
  keepPreviousData,
  useInfiniteQuery,
  useQuery,
  type InfiniteData,
  type UseInfiniteQueryResult,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { ChangePage } from '@/lib/model/change';
import type { Access, Container, ContainerDetail, ContainerPage, LogTail, SavedLog } from '@/lib/model/container';
import type { ContainerHistory, HistoryRange } from '@/lib/model/history';
import type { ProbeTests } from '@/lib/model/probe-test';
import type { ContainerQuery } from '@/lib/model/requests';
import type { Status } from '@/lib/model/status';
import { get } from './client';

// A key begins with the topic that the event stream refreshes it by.

export type ContainerFilter = { [Key in keyof ContainerQuery]?: ContainerQuery[Key] | null };

export function useStatus(): UseQueryResult<Status> {
  return useQuery({ queryKey: ['status'], queryFn: ({ signal }) => get<Status>('status', signal) });
}

export function containersQuery(filter: ContainerFilter): UseQueryOptions<ContainerPage> {
  return {
    queryKey: ['containers', filter],
    queryFn: ({ signal }) => get<ContainerPage>('containers', signal, filter),
    // A page from minutes ago would offer a fix for what is no longer there.
    gcTime: 5000,
  };
}

export function useContainers(filter: ContainerFilter): UseQueryResult<ContainerPage> {
  return useQuery({ ...containersQuery(filter), placeholderData: keepPreviousData });
}

export function useContainer(id: string): UseQueryResult<ContainerDetail> {
  return useQuery({
    queryKey: ['containers', id],
    queryFn: ({ signal }) => get<ContainerDetail>(`containers/${id}`, signal),
  });
}

/** Whether this container's probes may be changed; undefined until that is known. */
export function useAccess({ id, locked }: Pick<Container, 'id' | 'locked'>): Access | undefined {
  const status = useStatus().data;
  const reason = status?.readOnly ?? locked;
  const { data, error } = useQuery({
    queryKey: ['access', id, status?.source.state],
    queryFn: ({ signal }) => get<Access>(`containers/${id}/access`, signal),
    enabled: status !== undefined && !reason && status.source.state !== 'stale',
    placeholderData: keepPreviousData,
    staleTime: 30_000,
    refetchInterval: 30_000,
  });
  if (reason) return { allowed: false, reason };
  // The server checks every write itself. During an outage, or if the question fails, trying is the better answer.
  return data ?? (error || status?.source.state === 'stale' ? { allowed: true } : undefined);
}

export function usePreviousLog(id: string, pod: string, endedAt: string | null): UseQueryResult<LogTail> {
  return useQuery({
    queryKey: ['log', id, pod, endedAt],
    queryFn: ({ signal }) => get<LogTail>(`containers/${id}/log`, signal, { pod }),
    placeholderData: keepPreviousData,
  });
}

export function useHistory(id: string, range: HistoryRange): UseQueryResult<ContainerHistory> {
  return useQuery({
    queryKey: ['containers', id, 'history', range],
    queryFn: ({ signal }) => get<ContainerHistory>(`containers/${id}/history`, signal, { range }),
    placeholderData: keepPreviousData,
    // Its axis moves on when nothing else does.
    refetchInterval: 15_000,
  });
}

export function useProbeTests(id: string): UseQueryResult<ProbeTests> {
  return useQuery({
    queryKey: ['tests', id],
    queryFn: ({ signal }) => get<ProbeTests>(`containers/${id}/tests`, signal),
  });
}

export function useUnblockAccess(changeId: string, key: string): UseQueryResult<Access> {
  return useQuery({
    queryKey: ['access', changeId, key],
    queryFn: ({ signal }) => get<Access>(`changes/${changeId}/unblock`, signal),
  });
}

export function useSavedLogs(changeId: string): UseQueryResult<{ logs: SavedLog[] }> {
  return useQuery({
    queryKey: ['log', changeId],
    queryFn: ({ signal }) => get<{ logs: SavedLog[] }>(`changes/${changeId}/logs`, signal),
  });
}

export function useChanges(filter: {
  containerId?: string;
  limit: number;
}): UseInfiniteQueryResult<InfiniteData<ChangePage>> {
  return useInfiniteQuery({
    queryKey: ['changes', filter],
    queryFn: ({ signal, pageParam }) => get<ChangePage>('changes', signal, { ...filter, cursor: pageParam }),
    initialPageParam: '',
    getNextPageParam: ({ next }) => next,
  });
}

import {
  keepPreviousData,
  useInfiniteQuery,
  useQuery,
  type InfiniteData,
  type UseInfiniteQueryResult,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { Change, ChangePage } from '@/lib/model/api/change';
import type {
  Access,
  ChangeAccess,
  Container,
  ContainerDetail,
  ContainerPage,
  LogTail,
  SavedLog,
} from '@/lib/model/api/container';
import type { ContainerHistory, HistoryRange } from '@/lib/model/api/history';
import type { Incident, Incidents, TriagePage } from '@/lib/model/api/incident';
import type { ProbeTests } from '@/lib/model/probe/probe-test';
import type { ContainerQuery, TriageQuery } from '@/lib/model/api/requests';
import type { Status } from '@/lib/model/api/status';
import type { Action } from '@/lib/model/api/verdict';
import { get } from './client';

// The first part of a query key is the event stream topic that invalidates it.

/** A page from minutes ago would offer a fix for what is no longer there. */
export const PAGE_CACHE_MS = 5000;

export type Filter<Query> = { [Key in keyof Query]?: Query[Key] | null };
export type ContainerFilter = Filter<ContainerQuery>;

export function useStatus(): UseQueryResult<Status> {
  return useQuery({ queryKey: ['status'], queryFn: ({ signal }) => get<Status>('status', signal) });
}

export function containersQuery(filter: ContainerFilter): UseQueryOptions<ContainerPage> {
  return {
    queryKey: ['containers', filter],
    queryFn: ({ signal }) => get<ContainerPage>('containers', signal, filter),
    gcTime: PAGE_CACHE_MS,
  };
}

export function useContainers(filter: ContainerFilter): UseQueryResult<ContainerPage> {
  return useQuery({ ...containersQuery(filter), placeholderData: keepPreviousData });
}

export function useTriage(filter: Filter<TriageQuery>): UseQueryResult<TriagePage> {
  return useQuery({
    queryKey: ['containers', 'triage', filter],
    queryFn: ({ signal }) => get<TriagePage>('triage', signal, filter),
    gcTime: PAGE_CACHE_MS,
    placeholderData: keepPreviousData,
  });
}

export function useIncidentOf({ id, trouble }: Container): Incident | undefined {
  const { data } = useQuery({
    queryKey: ['containers', 'incidents'],
    queryFn: ({ signal }) => get<Incidents>('incidents', signal),
    enabled: trouble !== null,
  });
  return trouble ? data?.incidents.find(({ containerIds }) => containerIds.includes(id)) : undefined;
}

export function useContainer(id: string): UseQueryResult<ContainerDetail> {
  return useQuery({
    queryKey: ['containers', id],
    queryFn: ({ signal }) => get<ContainerDetail>(`containers/${id}`, signal),
  });
}

/** `refusal` is a reason that is known without a request. Returns undefined while loading. */
function useAccessAt(
  path: string,
  query: { direct?: 'true'; action?: string },
  refusal: string | null,
): ChangeAccess | undefined {
  const status = useStatus().data;
  const reason = status?.readOnly ?? refusal;
  const { data, error } = useQuery({
    queryKey: ['access', path, query, status?.source.state],
    queryFn: ({ signal }) => get<ChangeAccess>(path, signal, query),
    enabled: status !== undefined && !reason && status.source.state !== 'stale',
    placeholderData: keepPreviousData,
    staleTime: 30_000,
    refetchInterval: 30_000,
  });
  if (reason) return { allowed: false, reason };
  // The server checks every write itself. During an outage, or if this request fails, let the user try.
  return data ?? (error || status?.source.state === 'stale' ? { allowed: true } : undefined);
}

/** Whether this action may be taken on the container, and what might revert it. */
export function useAccess(
  { id, locked }: Pick<Container, 'id' | 'locked'>,
  action: Action['kind'] = 'probes',
): ChangeAccess | undefined {
  const ofProbes = action === 'probes';
  return useAccessAt(`containers/${id}/access`, ofProbes ? {} : { action }, ofProbes ? locked : null);
}

/** Whether its workload may be patched in place of the operator's resource. */
export function useDirectAccess({ id, canPatchDirectly }: ContainerDetail): boolean {
  const refusal = canPatchDirectly ? null : 'This workload cannot be patched directly.';
  return useAccessAt(`containers/${id}/access`, { direct: 'true' }, refusal)?.allowed === true;
}

export function useUndoAccess(changeId: string): Access | undefined {
  return useAccessAt(`changes/${changeId}/undo`, {}, null);
}

/** Whether a batch may be resumed or undone. */
export function useBatchAccess(batchId: string): Access | undefined {
  return useAccessAt(`batches/${batchId}/undo`, {}, null);
}

export function useReverts(): UseQueryResult<{ changes: Change[] }> {
  return useQuery({
    queryKey: ['changes', 'reverts'],
    queryFn: ({ signal }) => get<{ changes: Change[] }>('reverts', signal),
  });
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
    // The time axis advances even when there are no events.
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
  healthCheckId?: string;
  limit: number;
}): UseInfiniteQueryResult<InfiniteData<ChangePage>> {
  return useInfiniteQuery({
    queryKey: ['changes', filter],
    queryFn: ({ signal, pageParam }) => get<ChangePage>('changes', signal, { ...filter, cursor: pageParam }),
    initialPageParam: '',
    getNextPageParam: ({ next }) => next,
  });
}

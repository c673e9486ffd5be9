import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ContextList, OfferedContext } from '@/lib/model/api/context';
import { isProbedeckError, type ErrorCode } from '@/lib/model/api/errors';
import { useTabContext } from '../context/tab-context';
import { get } from './client';

const REFUSALS: ErrorCode[] = ['unknown-context', 'bad-source', 'too-many'];

export function useContexts(): UseQueryResult<ContextList> {
  return useQuery({
    queryKey: ['contexts'],
    queryFn: ({ signal }) => get<ContextList>('contexts', signal),
    staleTime: 5000,
  });
}

export function useOtherContexts(): OfferedContext[] {
  const own = useTabContext();
  return useContexts().data?.contexts.filter(({ name }) => name !== own) ?? [];
}

/** Why the server will not connect to the tab's context, if that is why the stream is down. */
export function useContextRefusal(connected: boolean): string | null {
  const { data = null } = useQuery({
    queryKey: ['status', 'refusal'],
    // Returned as data, because a query clears its error while it refetches.
    queryFn: ({ signal }) =>
      get('status', signal).then(
        () => null,
        (error: unknown) => (isProbedeckError(error) && REFUSALS.includes(error.code) ? error.message : null),
      ),
    enabled: !connected,
  });
  return connected ? null : data;
}

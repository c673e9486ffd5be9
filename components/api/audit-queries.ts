import { keepPreviousData, useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import type { AuditOverview, FindingPage } from '@/lib/model/api/audit-report';
import type { AuditQuery, FindingQuery } from '@/lib/model/api/requests';
import { get } from './client';
import type { Filter } from './queries';

export type FindingFilter = Filter<FindingQuery>;

export function useAudit(filter: Filter<AuditQuery>): UseQueryResult<AuditOverview> {
  return useQuery({
    queryKey: ['containers', 'audit', filter],
    queryFn: ({ signal }) => get<AuditOverview>('audit', signal, filter),
    placeholderData: keepPreviousData,
  });
}

export function findingsQuery(filter: FindingFilter): UseQueryOptions<FindingPage> {
  return {
    queryKey: ['containers', 'findings', filter],
    queryFn: ({ signal }) => get<FindingPage>('findings', signal, filter),
  };
}

export function useFindings(filter: FindingFilter): UseQueryResult<FindingPage> {
  return useQuery({ ...findingsQuery(filter), placeholderData: keepPreviousData });
}

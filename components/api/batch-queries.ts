import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { FixableRule } from '@/lib/model/api/audit-report';
import type { Batch, BatchPage } from '@/lib/model/api/batch';
import type { BatchAction } from '@/lib/model/api/requests';
import { get, post } from './client';

export function useBatch(id: string): UseQueryResult<Batch> {
  return useQuery({ queryKey: ['changes', 'batch', id], queryFn: ({ signal }) => get<Batch>(`batches/${id}`, signal) });
}

export function useBatches(limit: number): UseQueryResult<BatchPage> {
  return useQuery({
    queryKey: ['changes', 'batches', limit],
    queryFn: ({ signal }) => get<BatchPage>('batches', signal, { limit }),
    placeholderData: keepPreviousData,
  });
}

export function useFixableRules(containerIds: string[]): UseQueryResult<{ rules: FixableRule[] }> {
  return useQuery({
    queryKey: ['fixable-rules', containerIds],
    queryFn: ({ signal }) => post<{ rules: FixableRule[] }>('batches/rules', { containerIds }, signal),
    gcTime: 0,
  });
}

/** It dry-runs every workload, so it is not repeated at each change in the cluster. */
export function useBatchPreview(containerIds: string[], action: BatchAction | null): UseQueryResult<Batch> {
  return useQuery({
    queryKey: ['dry-run', containerIds, action],
    queryFn: ({ signal }) => post<Batch>('batches', { containerIds, action, dryRun: true }, signal),
    enabled: action !== null && containerIds.length > 0,
    gcTime: 0,
  });
}

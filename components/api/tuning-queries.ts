import { keepPreviousData, useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import type { MeasurementList } from '@/lib/model/api/measurement';
import type { TuningQuery } from '@/lib/model/api/requests';
import type { ContainerTuning, TuningPage } from '@/lib/model/api/tuning';
import { get } from './client';
import { PAGE_CACHE_MS, useStatus, type Filter } from './queries';

export type TuningFilter = Filter<TuningQuery>;

export function tuningQuery(filter: TuningFilter): UseQueryOptions<TuningPage> {
  return {
    queryKey: ['tuning', filter],
    queryFn: ({ signal }) => get<TuningPage>('tuning', signal, filter),
    gcTime: PAGE_CACHE_MS,
  };
}

export function useTuning(filter: TuningFilter): UseQueryResult<TuningPage> {
  return useQuery({ ...tuningQuery(filter), placeholderData: keepPreviousData });
}

export function useContainerTuning(id: string, { enabled = true } = {}): UseQueryResult<ContainerTuning> {
  return useQuery({
    queryKey: ['tuning', id],
    queryFn: ({ signal }) => get<ContainerTuning>(`containers/${id}/tuning`, signal),
    gcTime: PAGE_CACHE_MS,
    enabled,
  });
}

export function useMeasurements(): UseQueryResult<MeasurementList> {
  return useQuery({
    queryKey: ['tests', 'measurements'],
    queryFn: ({ signal }) => get<MeasurementList>('measurements', signal),
    enabled: useStatus().data?.source.kind === 'cluster',
  });
}

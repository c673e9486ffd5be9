import { parseAsStringLiteral, useQueryState, type UseQueryStateReturn } from 'nuqs';
import { HISTORY_RANGES, type HistoryRange } from '@/lib/model/api/history';

export function useRange(): UseQueryStateReturn<HistoryRange, HistoryRange> {
  return useQueryState('range', parseAsStringLiteral(HISTORY_RANGES).withDefault('1h'));
}

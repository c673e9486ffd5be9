import { parseAsIndex, parseAsString, parseAsStringLiteral, useQueryStates, type UseQueryStatesReturn } from 'nuqs';
import { TUNING_RISKS } from '@/lib/model/api/tuning';

const PARSERS = {
  q: parseAsString.withDefault(''),
  namespace: parseAsString,
  risk: parseAsStringLiteral(TUNING_RISKS),
  page: parseAsIndex.withDefault(0),
};

export function useTuneFilters(): UseQueryStatesReturn<typeof PARSERS> {
  return useQueryStates(PARSERS);
}

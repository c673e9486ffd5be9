import { parseAsString, parseAsStringLiteral, useQueryStates, type UseQueryStatesReturn } from 'nuqs';
import { SORT_KEYS, SORT_ORDERS, TROUBLE_FILTERS } from '@/lib/model/api/container-query';
import { HANDLER_TYPES, PROBE_TYPES } from '@/lib/model/probe/probe';

const PARSERS = {
  q: parseAsString.withDefault(''),
  namespace: parseAsString,
  kind: parseAsString,
  trouble: parseAsStringLiteral(TROUBLE_FILTERS),
  missing: parseAsStringLiteral(PROBE_TYPES),
  handler: parseAsStringLiteral(HANDLER_TYPES),
  sort: parseAsStringLiteral(SORT_KEYS).withDefault('name'),
  order: parseAsStringLiteral(SORT_ORDERS),
};

export const NO_FILTERS = { q: null, namespace: null, kind: null, trouble: null, missing: null, handler: null };

/** The table's search, filters and sort. They live in the URL, under the names that /api/containers takes. */
export function useFilters(): UseQueryStatesReturn<typeof PARSERS> {
  return useQueryStates(PARSERS);
}

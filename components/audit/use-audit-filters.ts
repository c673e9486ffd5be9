import { parseAsBoolean, parseAsString, parseAsStringLiteral, useQueryStates, type UseQueryStatesReturn } from 'nuqs';
import { DEFAULT_MIN_SEVERITY, SEVERITIES } from '@/lib/model/api/audit';
import { GROUPINGS } from '@/lib/model/api/audit-report';

const PARSERS = {
  q: parseAsString.withDefault(''),
  namespace: parseAsString,
  severity: parseAsStringLiteral(SEVERITIES),
  minSeverity: parseAsStringLiteral(SEVERITIES).withDefault(DEFAULT_MIN_SEVERITY),
  silenced: parseAsBoolean.withDefault(false),
  by: parseAsStringLiteral(GROUPINGS).withDefault('rule'),
  /** The key of the group whose findings are shown. */
  open: parseAsString,
};

export const NO_FILTERS = { q: null, namespace: null, severity: null, silenced: null };

/** They live in the URL, under the names that /api/audit takes. */
export function useAuditFilters(): UseQueryStatesReturn<typeof PARSERS> {
  return useQueryStates(PARSERS);
}

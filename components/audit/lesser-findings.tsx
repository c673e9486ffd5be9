import type { ReactNode } from 'react';
import { DEFAULT_MIN_SEVERITY } from '@/lib/model/api/audit';
import { countsBelow, type SeverityCounts } from '@/lib/model/api/audit-report';
import { countOf, sumOf } from '@/lib/model/text/format';
import { useAuditFilters } from './use-audit-filters';

/** Counts the findings that seldom need action, and shows or hides them. */
export function LesserFindings({ counts }: { counts: SeverityCounts }): ReactNode {
  const [{ minSeverity }, setFilters] = useAuditFilters();
  const isShown = minSeverity === 'info';
  const count = sumOf(Object.values(countsBelow(counts, isShown ? DEFAULT_MIN_SEVERITY : minSeverity)));
  if (count === 0) return null;
  return (
    <button
      type="button"
      className="cursor-pointer self-start py-1 link"
      onClick={() => setFilters({ minSeverity: isShown ? null : 'info' })}
    >
      {isShown ? 'Hide' : 'Show'} {countOf(count, 'less severe finding')}
    </button>
  );
}

import { ShieldPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { NamespaceCoverage } from '@/lib/model/api/audit-report';
import { capitalise } from '@/lib/model/text/format';
import { PROBE_TYPES, type ProbeType } from '@/lib/model/probe/probe';
import { BulkButton } from '../bulk/bulk-button';
import { useMatchingIds } from '../bulk/use-matching-ids';
import { Link } from '../context/link';
import { DataTable } from '../ui/data-table';
import { SeverityCountBadges } from './severity-badge';

const COLUMNS = ['Namespace', ...PROBE_TYPES.map((type) => `${capitalise(type)} probes`), 'Findings', 'Missing probes'];

function ProbeCoverage({
  coverage: { namespace, containers, probes },
  type,
  q,
}: {
  coverage: NamespaceCoverage;
  type: ProbeType;
  q: string;
}): ReactNode {
  const text = `${probes[type]} of ${containers}`;
  const lacking = new URLSearchParams({ namespace, missing: type, ...(q && { q }) });
  return (
    <div className="flex items-center gap-2 whitespace-nowrap tabular-nums">
      <div aria-hidden className="h-1.5 w-16 shrink-0 overflow-hidden rounded-full bg-line">
        <div className="h-full bg-accent" style={{ width: `${(100 * probes[type]) / containers}%` }} />
      </div>
      {probes[type] === containers ? (
        text
      ) : (
        <Link href={`/containers?${lacking}`} title={`Show containers with no ${type} probe`} className="link">
          {text}
        </Link>
      )}
    </div>
  );
}

export function CoverageTable({
  coverage,
  q,
  onPick,
}: {
  coverage: NamespaceCoverage[];
  q: string;
  onPick(namespace: string): void;
}): ReactNode {
  const matchingIds = useMatchingIds();
  return (
    <DataTable label="Coverage by namespace" columns={COLUMNS}>
      {coverage.map((row) => (
        <tr key={row.namespace} className="*:align-middle!">
          <th scope="row">
            <button
              type="button"
              className="cursor-pointer font-medium whitespace-nowrap link"
              onClick={() => onPick(row.namespace)}
            >
              {row.namespace}
            </button>
          </th>
          {PROBE_TYPES.map((type) => (
            <td key={type}>
              <ProbeCoverage coverage={row} type={type} q={q} />
            </td>
          ))}
          <td>
            {Object.values(row.counts).some(Boolean) ? (
              <SeverityCountBadges counts={row.counts} />
            ) : (
              <span className="text-muted">none</span>
            )}
          </td>
          <td>
            <BulkButton
              small
              icon={ShieldPlus}
              aria-label={`Ensure probes in ${row.namespace}`}
              action={{ type: 'ensure' }}
              select={() => matchingIds({ namespace: row.namespace, q })}
            >
              Ensure probes
            </BulkButton>
          </td>
        </tr>
      ))}
    </DataTable>
  );
}

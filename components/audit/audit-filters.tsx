import type { ReactNode } from 'react';
import { SEVERITIES } from '@/lib/model/api/audit';
import { useStatus } from '../api/queries';
import { NamespaceSelect } from '../containers/namespace-select';
import { Select } from '../ui/fields';
import { SearchBox } from '../ui/search-box';
import { SEVERITY_BADGES } from './severity-badge';
import { useAuditFilters } from './use-audit-filters';

export function AuditFilters({ silenced }: { silenced: number }): ReactNode {
  const [filters, setFilters] = useAuditFilters();
  const containers = useStatus().data?.containers;
  return (
    <search className="flex flex-wrap gap-2">
      <SearchBox value={filters.q} onChange={(q) => setFilters({ q })} />
      {(containers !== 0 || filters.namespace) && (
        <NamespaceSelect value={filters.namespace} onChange={(namespace) => setFilters({ namespace })} />
      )}
      <Select
        label="Severity"
        none={
          filters.minSeverity === 'info' || filters.silenced
            ? 'Any severity'
            : `${SEVERITY_BADGES[filters.minSeverity].label} or worse`
        }
        value={filters.severity}
        options={SEVERITIES.map((severity) => [severity, SEVERITY_BADGES[severity].label])}
        onChange={(severity) => setFilters({ severity })}
      />
      <Select
        label="Show"
        none="Open findings"
        value={filters.silenced ? 'silenced' : null}
        options={[['silenced', `Silenced (${silenced})`]]}
        onChange={(shown) => setFilters({ silenced: shown !== null })}
      />
      {containers !== 0 && (
        <Select
          label="Group"
          value={filters.by}
          options={[
            ['rule', 'By rule'],
            ['workload', 'By workload'],
          ]}
          onChange={(by) => setFilters({ by, open: null })}
        />
      )}
    </search>
  );
}

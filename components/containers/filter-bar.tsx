import type { ReactNode } from 'react';
import { HANDLER_LABELS } from '@/lib/model/probe/describe-probe';
import { HANDLER_TYPES, PROBE_TYPES } from '@/lib/model/probe/probe';
import { TROUBLES } from '@/lib/model/api/verdict';
import { useStatus } from '../api/queries';
import { TROUBLE_BADGES } from '../triage/trouble-badge';
import { Select } from '../ui/fields';
import { SearchBox } from '../ui/search-box';
import { NamespaceSelect } from './namespace-select';
import { useFilters } from './use-filters';

const TROUBLE_OPTIONS = [
  ['any', 'Failing'],
  ...TROUBLES.map((trouble) => [trouble, TROUBLE_BADGES[trouble].label] as const),
  ['none', 'Not failing'],
] as const;

export function FilterBar(): ReactNode {
  const [filters, setFilters] = useFilters();
  const kinds = useStatus().data?.kinds ?? [];
  return (
    <search className="flex flex-wrap gap-2">
      <SearchBox value={filters.q} onChange={(q) => setFilters({ q })} />
      <NamespaceSelect value={filters.namespace} onChange={(namespace) => setFilters({ namespace })} />
      <Select
        label="Kind"
        none="All kinds"
        value={filters.kind}
        options={kinds.map((kind) => [kind, kind])}
        onChange={(kind) => setFilters({ kind })}
      />
      <Select
        label="Health"
        none="Any health"
        value={filters.trouble}
        options={TROUBLE_OPTIONS}
        onChange={(trouble) => setFilters({ trouble })}
      />
      <Select
        label="Missing probe"
        none="Any probes"
        value={filters.missing}
        options={PROBE_TYPES.map((type) => [type, `No ${type} probe`])}
        onChange={(missing) => setFilters({ missing })}
      />
      <Select
        label="Handler"
        none="Any handler"
        value={filters.handler}
        options={HANDLER_TYPES.map((type) => [type, HANDLER_LABELS[type]])}
        onChange={(handler) => setFilters({ handler })}
      />
    </search>
  );
}

import clsx from 'clsx';
import { Search } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { HANDLER_LABELS } from '@/lib/model/describe-probe';
import { HANDLER_TYPES, PROBE_TYPES } from '@/lib/model/probe';
import { TROUBLES } from '@/lib/model/verdict';
import { useStatus } from '../api/queries';
import { TROUBLE_LOOKS } from '../triage/trouble-badge';
import { CONTROL_CLASSES, Select } from '../ui/fields';
import { useFilters } from './use-filters';

const TROUBLE_OPTIONS = [
  ['any', 'In trouble'],
  ...TROUBLES.map((trouble) => [trouble, TROUBLE_LOOKS[trouble].label] as const),
  ['none', 'Not in trouble'],
] as const;

function SearchBox({ value, onChange }: { value: string; onChange(value: string): void }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent): void => {
      if (event.key !== '/' || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      input.current?.focus();
    };
    document.addEventListener('keydown', focusOnSlash);
    return () => document.removeEventListener('keydown', focusOnSlash);
  }, []);
  return (
    <div className="relative w-full sm:w-72">
      <Search aria-hidden className="absolute top-2 left-2 size-4 text-muted" />
      <input
        ref={input}
        type="search"
        aria-label="Search"
        aria-keyshortcuts="/"
        placeholder="Name, namespace or image  ( / )"
        maxLength={200}
        value={value}
        className={clsx(CONTROL_CLASSES, 'w-full pl-8')}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}

export function FilterBar(): ReactNode {
  const [filters, setFilters] = useFilters();
  const { namespaces = [], kinds = [] } = useStatus().data ?? {};
  return (
    <search className="flex flex-wrap gap-2">
      <SearchBox value={filters.q} onChange={(q) => setFilters({ q })} />
      <Select
        label="Namespace"
        none="All namespaces"
        value={filters.namespace}
        options={namespaces.map((name) => [name, name])}
        onChange={(namespace) => setFilters({ namespace })}
      />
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

'use client';

import { SearchX, ShieldPlus, SlidersHorizontal, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeSubjects } from '@/lib/model/api/audit-report';
import { isManifests } from '@/lib/model/api/status';
import { countOf } from '@/lib/model/text/format';
import { useContainers, useStatus } from '../api/queries';
import { BulkButton } from '../bulk/bulk-button';
import { useMatchingIds } from '../bulk/use-matching-ids';
import { HealthCheckTable } from '../health-checks/health-check-table';
import { Button } from '../ui/button';
import { EmptyState } from '../ui/empty-state';
import { LoadError } from '../ui/load-error';
import { Page } from '../ui/page';
import { SearchBox } from '../ui/search-box';
import { Skeleton } from '../ui/skeleton';
import { useDebounced } from '../ui/use-debounced';
import { ContainerTable, PAGE_SIZE } from './container-table';
import { FilterBar } from './filter-bar';
import { NothingToShow } from './nothing-to-show';
import { SelectionBar } from './selection-bar';
import { NO_FILTERS, useFilters } from './use-filters';
import { useSelection } from './use-selection';

export function ContainersScreen(): ReactNode {
  const [filters, setFilters] = useFilters();
  const filter = { ...filters, q: useDebounced(filters.q, 150) };
  const status = useStatus().data;
  const { data, error, refetch } = useContainers({ ...filter, limit: PAGE_SIZE });
  const matchingIds = useMatchingIds();
  const selection = useSelection(() => matchingIds(filter));
  const active = (Object.keys(NO_FILTERS) as (keyof typeof NO_FILTERS)[]).filter((name) => filter[name]);
  const filtered = active.length > 0;
  const hasChecks = Boolean(status?.healthChecks);
  const onlyChecks = hasChecks && status?.containers === 0;
  const clear = (): unknown => setFilters(NO_FILTERS);

  const body = (): ReactNode => {
    if (!data && error) return <LoadError error={error} onRetry={refetch} />;
    if (!data || !status) return <Skeleton rows={8} label="Loading containers" />;
    if (data.total > 0)
      return (
        <ContainerTable
          filter={filter}
          firstPage={data}
          selection={status.readOnly ? null : selection}
          running={!isManifests(status.source)}
        />
      );
    if (onlyChecks) return null;
    if (status.containers === 0) return <NothingToShow status={status} />;
    return (
      <EmptyState icon={SearchX} title="No containers match the filters">
        <Button onClick={clear}>Show all {countOf(status.containers, 'container')}</Button>
      </EmptyState>
    );
  };

  return (
    <Page
      fill
      title="Containers"
      subtitle={
        <p className="min-h-5">
          {status && data && filtered && !onlyChecks && `${data.total.toLocaleString('en')} of `}
          {status && `${describeSubjects(status.containers, status.healthChecks)}. `}
          {filtered && (
            <button type="button" className="cursor-pointer link" onClick={clear}>
              Clear the filters
            </button>
          )}
        </p>
      }
    >
      {onlyChecks ? (
        <search className="flex">
          <SearchBox hint="Name, file or path" value={filters.q} onChange={(q) => setFilters({ q })} />
        </search>
      ) : (
        <FilterBar />
      )}
      {body()}
      {/* No filter but the search can match a health check. */}
      {hasChecks && (onlyChecks || !active.some((name) => name !== 'q')) && (
        <HealthCheckTable q={filter.q} alone={onlyChecks} />
      )}
      <SelectionBar selection={selection}>
        <BulkButton icon={ShieldPlus} action={{ type: 'ensure' }} select={selection.forBatch}>
          Ensure probes
        </BulkButton>
        <BulkButton icon={Wrench} action="fix" select={selection.forBatch}>
          Apply a rule&apos;s fix
        </BulkButton>
        <BulkButton icon={SlidersHorizontal} action="set" select={selection.forBatch}>
          Set a field
        </BulkButton>
      </SelectionBar>
    </Page>
  );
}

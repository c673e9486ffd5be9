'use client';

import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { countOf } from '@/lib/model/format';
import { useContainers, useStatus } from '../api/queries';
import { Button } from '../ui/button';
import { EmptyState } from '../ui/empty-state';
import { LoadError } from '../ui/load-error';
import { Page } from '../ui/page';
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
  const selection = useSelection(filter);
  const filtered = (Object.keys(NO_FILTERS) as (keyof typeof NO_FILTERS)[]).some((name) => filter[name]);
  const clear = (): unknown => setFilters(NO_FILTERS);

  const body = (): ReactNode => {
    if (!data && error) return <LoadError error={error} onRetry={refetch} />;
    if (!data || !status) return <Skeleton rows={8} label="Loading containers" />;
    if (data.total > 0)
      return <ContainerTable filter={filter} firstPage={data} selection={status.readOnly ? null : selection} />;
    if (status.containers === 0) return <NothingToShow status={status} />;
    return (
      <EmptyState icon={SearchX} title="No container matches">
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
          {status && data && filtered && `${data.total.toLocaleString('en')} of `}
          {status && `${countOf(status.containers, 'container')}. `}
          {filtered && (
            <button type="button" className="cursor-pointer link" onClick={clear}>
              Clear the filters
            </button>
          )}
        </p>
      }
    >
      <FilterBar />
      {body()}
      <SelectionBar selection={selection} />
    </Page>
  );
}

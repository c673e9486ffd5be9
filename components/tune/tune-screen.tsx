'use client';

import { useQueryClient } from '@tanstack/react-query';
import { SlidersHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import { MAX_CONTAINERS_IN_A_BATCH } from '@/lib/model/api/batch';
import { isManifests } from '@/lib/model/api/status';
import { countOf, formatCount, sumOf } from '@/lib/model/text/format';
import { useStatus } from '../api/queries';
import { tuningQuery, useTuning } from '../api/tuning-queries';
import { BulkButton } from '../bulk/bulk-button';
import { idsForBatch } from '../bulk/use-matching-ids';
import { NamespaceSelect } from '../containers/namespace-select';
import { SelectAll } from '../containers/select-all';
import { SelectionBar } from '../containers/selection-bar';
import { useSelection } from '../containers/use-selection';
import { LoadError } from '../ui/load-error';
import { Page } from '../ui/page';
import { Pager } from '../ui/pager';
import { SearchBox } from '../ui/search-box';
import { Skeleton } from '../ui/skeleton';
import { useDebounced } from '../ui/use-debounced';
import { MeasureButton } from './measure-button';
import { MeasurementBars } from './measurement-bars';
import { NoRows, NothingRuns } from './no-rows';
import { RiskFilter } from './risk-filter';
import { TuningList } from './tuning-list';
import { useTuneFilters } from './use-tune-filters';

const PAGE_SIZE = 25;
const SUBTITLE = 'What each container was seen to need, against what its probes allow.';

function Tunings(): ReactNode {
  const client = useQueryClient();
  const [{ page: askedPage, ...filters }, setFilters] = useTuneFilters();
  const page = Math.max(0, askedPage);
  const filter = { ...filters, q: useDebounced(filters.q, 150) };
  const status = useStatus().data;
  const { data, error, refetch, isPlaceholderData } = useTuning({
    ...filter,
    limit: PAGE_SIZE,
    offset: page * PAGE_SIZE,
  });
  const selection = useSelection(async () => {
    const { containers, total } = await client.fetchQuery(tuningQuery({ ...filter, limit: MAX_CONTAINERS_IN_A_BATCH }));
    return idsForBatch(
      containers.map(({ containerId }) => containerId),
      total,
    );
  });
  const narrow = (to: Partial<typeof filters>): unknown => setFilters({ ...to, page: null });

  const body = (): ReactNode => {
    if (!data && error) return <LoadError error={error} onRetry={refetch} />;
    if (!data || !status) return <Skeleton rows={6} label="Loading the headroom" />;
    const { containers, total, counts } = data;
    if (containers.length === 0) return <NoRows status={status} page={data} />;
    const all = sumOf(Object.values(counts));
    return (
      <>
        <div className="overflow-clip card">
          <div className="flex items-center gap-3 border-b bg-sunken px-4 py-2 text-xs text-muted">
            <SelectAll selection={selection} total={total} />
            <p>
              {total < all && `${formatCount(total)} of `}
              {countOf(all, 'probed container')}
              {filter.q && ' found'}
              {filter.namespace && ` in ${filter.namespace}`}, worst first
            </p>
          </div>
          {/* The rows of an earlier filter must not be held in place. */}
          <TuningList key={JSON.stringify([filter, page, isPlaceholderData])} rows={containers} selection={selection} />
        </div>
        <Pager
          page={page}
          pages={Math.ceil(total / PAGE_SIZE)}
          onChange={(next) => setFilters({ page: next }, { history: 'push' })}
        />
      </>
    );
  };

  return (
    <Page
      title="Tune"
      subtitle={SUBTITLE}
      actions={
        <search className="flex flex-wrap gap-2 max-sm:w-full">
          <SearchBox value={filters.q} onChange={(q) => narrow({ q })} />
          <NamespaceSelect value={filters.namespace} onChange={(namespace) => narrow({ namespace })} />
        </search>
      }
    >
      <RiskFilter counts={data?.counts} value={filters.risk} onChange={(risk) => narrow({ risk })} />
      {body()}
      {/* Below the list, so that no row moves when one of them appears. */}
      <div className="sticky bottom-3 flex flex-col gap-2 *:shadow-lg empty:hidden">
        <MeasurementBars />
        <SelectionBar selection={selection}>
          <BulkButton variant="primary" icon={SlidersHorizontal} action={{ type: 'tune' }} select={selection.forBatch}>
            Preview the recommendations
          </BulkButton>
          <MeasureButton ids={[...selection.ids]} onStarted={selection.clear} />
        </SelectionBar>
      </div>
    </Page>
  );
}

export function TuneScreen(): ReactNode {
  const source = useStatus().data?.source;
  if (!source || !isManifests(source)) return <Tunings />;
  return (
    <Page title="Tune" subtitle={SUBTITLE}>
      <NothingRuns />
    </Page>
  );
}

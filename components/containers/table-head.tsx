import clsx from 'clsx';
import { ArrowDown, ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { naturalOrder, type SortKey } from '@/lib/model/api/container-query';
import { SelectAll } from './select-all';
import { useFilters } from './use-filters';
import type { ContainerSelection } from './use-selection';

const TIMING_LEGEND = 'delay · period · timeout × n';

interface Column {
  title: string;
  note?: string;
  sort?: SortKey;
  className: string;
}

const WRITTEN_COLUMNS: Column[] = [
  { title: 'Container', sort: 'name', className: 'sticky left-0 bg-sunken w-52 sm:w-auto' },
  ...['Startup', 'Liveness', 'Readiness'].map((title) => ({ title, note: TIMING_LEGEND, className: 'w-(--probe)' })),
];
const RUNNING_COLUMNS: Column[] = [
  ...WRITTEN_COLUMNS,
  { title: 'Restarts', sort: 'restarts', className: 'w-20 text-right' },
  { title: 'Last termination', sort: 'termination', className: 'w-31' },
  { title: 'Recent failures', note: 'at least', sort: 'failures', className: 'w-29' },
  { title: 'Problem and fix', sort: 'harm', className: 'w-56 min-[90rem]:w-71' },
];

/** Manifests have no pods, so the columns about pods would be empty. */
function columnsFor(running: boolean): Column[] {
  return running ? RUNNING_COLUMNS : WRITTEN_COLUMNS;
}

export function TableHead({
  selection,
  total,
  running,
}: {
  selection: ContainerSelection | null;
  total: number;
  running: boolean;
}): ReactNode {
  const [filters, setFilters] = useFilters();
  const order = filters.order ?? naturalOrder(filters.sort);
  const Arrow = order === 'asc' ? ArrowUp : ArrowDown;
  const sortBy = (sort: SortKey): unknown => {
    const turn = sort === filters.sort && order === naturalOrder(sort);
    return setFilters({ sort, order: turn ? ({ asc: 'desc', desc: 'asc' } as const)[order] : null });
  };
  return (
    <thead className="sticky top-0 z-10 bg-sunken text-muted">
      <tr aria-rowindex={1}>
        {columnsFor(running).map(({ title, note, sort, className }) => (
          <th
            key={title}
            scope="col"
            aria-sort={sort === filters.sort ? `${order}ending` : undefined}
            className={clsx(
              'py-1.5 align-top font-medium whitespace-nowrap shadow-[inset_0_-1px_var(--color-line)]',
              className,
            )}
          >
            {selection && sort === 'name' && (
              <div className="float-left mr-3">
                <SelectAll selection={selection} total={total} />
              </div>
            )}
            {sort ? (
              <button
                type="button"
                className={clsx(
                  'inline-flex cursor-pointer items-center gap-1 hover:text-ink',
                  sort === filters.sort && 'text-ink',
                )}
                onClick={() => sortBy(sort)}
              >
                {title}
                {sort === filters.sort && <Arrow aria-hidden className="size-3" />}
              </button>
            ) : (
              title
            )}
            <div className="text-2xs font-normal">{note}</div>
          </th>
        ))}
      </tr>
    </thead>
  );
}

import { useQueries } from '@tanstack/react-query';
import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { useDeferredValue, useRef, type ReactNode } from 'react';
import type { ContainerPage, ListedContainer } from '@/lib/model/api/container';
import { containersQuery, type ContainerFilter } from '../api/queries';
import { useScrollPlace } from '../ui/use-scroll-place';
import { ContainerRow, ROW_HEIGHT } from './container-row';
import { TableHead } from './table-head';
import type { ContainerSelection } from './use-selection';

export const PAGE_SIZE = 100;

/** Fetches only the pages that are in view, so that an update costs the same at any depth. */
function useRows(
  filter: ContainerFilter,
  firstPage: ContainerPage,
  indexes: number[],
): (index: number) => ListedContainer | undefined {
  const pages = [...new Set(indexes.map((index) => Math.floor(index / PAGE_SIZE)))].filter((page) => page > 0);
  const results = useQueries({
    queries: pages.map((page) => containersQuery({ ...filter, limit: PAGE_SIZE, offset: page * PAGE_SIZE })),
  });
  return (index) => {
    const page = Math.floor(index / PAGE_SIZE);
    return (page === 0 ? firstPage : results[pages.indexOf(page)]?.data)?.containers[index % PAGE_SIZE];
  };
}

function Spacer({ height }: { height: number }): ReactNode {
  return (
    <tr aria-hidden style={{ height }}>
      <td />
    </tr>
  );
}

export function ContainerTable({
  filter,
  firstPage,
  selection,
  running,
}: {
  filter: ContainerFilter;
  firstPage: ContainerPage;
  /** Null where nothing can be changed. */
  selection: ContainerSelection | null;
  /** Whether the source has pods. */
  running: boolean;
}): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing that it returns is memoised or passed on
  const virtualizer = useVirtualizer({
    count: firstPage.total,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 5,
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();
  const rowAt = useRows(
    filter,
    firstPage,
    items.map(({ index }) => index),
  );
  // Deferred, so that React draws a screenful of new rows in slices, and apart from the frame that scrolled.
  const { rows, above, below } = useDeferredValue({
    rows: items.map(({ index }) => ({ index, container: rowAt(index) })),
    above: items[0]?.start ?? 0,
    below: virtualizer.getTotalSize() - (items.at(-1)?.end ?? 0),
  });

  useScrollPlace(scroller, { content: JSON.stringify(filter) });

  // Two pages fetched a moment apart can both hold a row that moved between them.
  const seen = new Set<string>();
  return (
    <div
      ref={scroller}
      role="group"
      aria-label="Containers"
      tabIndex={0}
      className="relative min-h-0 overflow-auto card [overflow-anchor:none]"
    >
      <table
        aria-rowcount={firstPage.total + 1}
        className={clsx(
          'w-full table-fixed text-left text-xs [&_:is(th,td)]:px-2 [&_th:first-child]:pl-4',
          running ? 'min-w-300 [--probe:9.25rem] min-[90rem]:[--probe:10rem]' : 'min-w-3xl [--probe:22%]',
        )}
      >
        <TableHead selection={selection} total={firstPage.total} running={running} />
        <tbody>
          <Spacer height={above} />
          {rows.map(({ index, container }) => {
            if (!container || seen.has(container.id)) return <Spacer key={index} height={ROW_HEIGHT} />;
            seen.add(container.id);
            return (
              <ContainerRow
                key={container.id}
                container={container}
                index={index}
                running={running}
                selected={selection?.ids.has(container.id) ?? false}
                onSelect={selection?.set}
              />
            );
          })}
          <Spacer height={below} />
        </tbody>
      </table>
    </div>
  );
}

import type { ReactNode } from 'react';
import type { SkippedContainer } from '@/lib/model/api/batch';
import { countOf, listSome } from '@/lib/model/text/format';
import { groupBy } from '@/lib/model/collections/some';
import { LongList } from '../ui/long-list';

const MAX_NAMED = 12;

/** Collapsed, unless there is nothing else to show. */
export function SkippedList({ skipped, open }: { skipped: SkippedContainer[]; open?: boolean }): ReactNode {
  if (skipped.length === 0) return null;
  return (
    <details open={open}>
      <summary className="w-fit cursor-pointer py-1 font-medium">
        {countOf(skipped.length, 'container')} skipped
      </summary>
      <div className="mt-1 flex flex-col gap-2">
        <LongList label="Skipped containers" items={groupBy(skipped, ({ reason }) => reason)}>
          {(alike) => (
            <li key={alike[0].reason} className="px-4 py-2 wrap-anywhere">
              <p>{alike[0].reason}</p>
              <p className="text-xs text-muted">
                {listSome(
                  alike.map(({ name }) => name),
                  MAX_NAMED,
                )}
              </p>
            </li>
          )}
        </LongList>
      </div>
    </details>
  );
}

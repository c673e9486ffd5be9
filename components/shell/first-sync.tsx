import type { ReactNode } from 'react';
import { countOf } from '@/lib/model/text/format';
import type { ListProgress } from '@/lib/model/api/status';
import { Notice } from '../ui/notice';

function describe({ read, total }: ListProgress): string {
  return total === null ? countOf(read, 'pod') : `${read.toLocaleString('en')} of ${countOf(total, 'pod')}`;
}

export function FirstSync({ progress = { read: 0, total: null } }: { progress?: ListProgress }): ReactNode {
  const { read, total } = progress;
  return (
    <Notice banner tone="accent">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
        {/* Only this is announced: the count changes too often. */}
        <span role="status">Still reading the cluster, so this page is incomplete.</span>
        <div
          role="progressbar"
          aria-label="Pods read"
          aria-valuenow={total ? read : undefined}
          aria-valuemax={total || undefined}
          aria-valuetext={describe(progress)}
          className="h-1.5 w-48 overflow-hidden rounded-full bg-surface ring-1 ring-edge"
        >
          <div className="h-full bg-accent" style={{ width: `${total ? (100 * read) / total : 0}%` }} />
        </div>
        {read > 0 && <span className="tabular-nums">{describe(progress)}</span>}
      </div>
    </Notice>
  );
}

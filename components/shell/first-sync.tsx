import type { ReactNode } from 'react';
import { countOf } from '@/lib/model/text/format';
import type { ListProgress } from '@/lib/model/api/status';
import { Notice } from '../ui/notice';
import { ProgressBar } from '../ui/progress-bar';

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
        <ProgressBar label="Pods read" done={read} total={total} text={describe(progress)} />
        {read > 0 && <span className="tabular-nums">{describe(progress)}</span>}
      </div>
    </Notice>
  );
}

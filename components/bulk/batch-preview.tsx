import type { ReactNode } from 'react';
import type { Batch, BatchItem } from '@/lib/model/api/batch';
import { countOf } from '@/lib/model/text/format';
import { Button } from '../ui/button';
import { LongList } from '../ui/long-list';
import { Notice } from '../ui/notice';
import { PreviewItem } from './preview-item';
import { SkippedList } from './skipped-list';

interface BatchPreviewProps {
  batch: Batch;
  /** Whether workloads are changed a few at a time, as in a cluster. */
  paced: boolean;
  onLeaveOut(items: BatchItem[]): void;
}

export function BatchPreview({ batch: { items, skipped }, paced, onLeaveOut }: BatchPreviewProps): ReactNode {
  if (items.length === 0) {
    return (
      <>
        <Notice role="status" tone="neutral">
          Nothing would change.
        </Notice>
        <SkippedList open skipped={skipped} />
      </>
    );
  }
  const several = items.length > 1;
  const risky = items.filter(({ risks }) => risks.length > 0);
  // Risks that the user accepts must not be hidden behind "Show more".
  const listed = [...new Set([...items.slice(0, 1), ...risky, ...items])];
  return (
    <>
      <Notice role="status" tone="good">
        {several ? `All ${countOf(items.length, 'workload')}` : 'The workload'} passed a dry run.
        {paced &&
          several &&
          ' One workload is changed first. Once it is stable, the rest are changed a few at a time. The batch halts if any gets worse.'}
      </Notice>
      {several && risky.length > 0 && (
        <Notice tone="warn">
          <div className="flex flex-wrap items-center justify-between gap-2">
            {risky.length} of them {risky.length === 1 ? 'has a risk' : 'have risks'}.
            {risky.length < items.length && (
              <Button small onClick={() => onLeaveOut(risky)}>
                Exclude {risky.length === 1 ? 'it' : 'them'}
              </Button>
            )}
          </div>
        </Notice>
      )}
      <LongList label="Workloads to change" items={listed} atLeast={risky.length + 1}>
        {(item) => (
          <PreviewItem
            key={item.containerIds[0]}
            item={item}
            first={paced && several && item === items[0]}
            onLeaveOut={several ? () => onLeaveOut([item]) : null}
          />
        )}
      </LongList>
      <SkippedList skipped={skipped} />
    </>
  );
}

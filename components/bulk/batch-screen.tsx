'use client';

import type { ReactNode } from 'react';
import { itemStateIn, NEEDS_A_LOOK, shortfallOf, type Batch, type BatchItem } from '@/lib/model/api/batch';
import { isProbedeckError } from '@/lib/model/api/errors';
import { countOf } from '@/lib/model/text/format';
import { formatNamespace } from '@/lib/model/files/location';
import { useBatch } from '../api/batch-queries';
import { Ago } from '../api/clock';
import { useStatus } from '../api/queries';
import { ChangeItem } from '../changes/change-list';
import { StateBadge } from '../changes/state-badge';
import { Link } from '../context/link';
import { LoadError } from '../ui/load-error';
import { LongList } from '../ui/long-list';
import { Page } from '../ui/page';
import { Section } from '../ui/section';
import { Skeleton } from '../ui/skeleton';
import { BatchButtons } from './batch-buttons';
import { BatchProgress } from './batch-progress';
import { SkippedList } from './skipped-list';

type ShownState = ReturnType<typeof itemStateIn>;

const SECTIONS: [title: string, states: ShownState[]][] = [
  ['Needs attention', [...NEEDS_A_LOOK, 'not-undone']],
  ['In progress', ['rolling-out', 'watching']],
  ['Not applied', ['waiting', 'not-applied']],
  ['Finished', ['settled', 'cured', 'worked-around', 'inconclusive', 'superseded', 'undone']],
];

/** An undo has its own state, because it may stall or leave its workload failing. */
function shownState(batch: Batch, { state, undo }: BatchItem): ShownState {
  return state === 'undone' && undo ? undo.state : itemStateIn(batch.state, state);
}

function Item({
  item: { target, containerIds, summary, state, detail, change, undo },
  shown,
}: {
  item: BatchItem;
  shown: ShownState;
}): ReactNode {
  if (undo && state === 'undone') return <ChangeItem inBatch change={undo} />;
  if (change)
    return (
      <ChangeItem
        inBatch
        change={change}
        note={detail === change.detail ? null : detail}
        notUndone={shown === 'not-undone'}
      />
    );
  return (
    <li aria-label={target.name} className="grid gap-x-4 gap-y-2 px-4 py-3 sm:grid-cols-[7.5rem_minmax(0,1fr)]">
      <div>
        <StateBadge state={shown} />
      </div>
      <div className="wrap-anywhere">
        <Link href={`/containers/${containerIds[0]}`} className="font-medium link">
          {target.name}
        </Link>{' '}
        <span className="max-sm:block sm:ml-1">{summary}</span>
        <p className="text-muted">{detail}</p>
        <p className="text-xs text-muted">
          {target.kind} in {formatNamespace(target)}
        </p>
      </div>
    </li>
  );
}

function describeState({ state, detail, atOnce, undoneBy }: Batch, paced: boolean): string {
  if (state === 'halted') return `${detail} No more workloads will be changed.`;
  if (state === 'stopped') return `${detail} Changes already applied stay in place.`;
  if (detail) return detail;
  if (state === 'done') return 'All workloads have been processed.';
  if (state === 'undoing') return `Restoring the previous probes, as requested by ${undoneBy}.`;
  return paced
    ? `One workload is changed first. Once it is stable, the rest are changed ${atOnce} at a time. The batch continues if you close this page or restart Probedeck.`
    : 'The files are being edited.';
}

export function BatchScreen({ id }: { id: string }): ReactNode {
  const { data: batch, error, refetch } = useBatch(id);
  const paced = useStatus().data?.source.kind === 'cluster';
  if (!batch || isProbedeckError(error, 'not-found')) {
    return (
      <Page title="Batch">
        {error ? <LoadError error={error} onRetry={refetch} /> : <Skeleton rows={4} label="Loading the batch" />}
      </Page>
    );
  }
  const { title, state, actor, resumedBy, createdAt, items, skipped } = batch;
  return (
    <Page
      title={title}
      subtitle={
        <>
          A batch of {countOf(items.length, 'workload')} · by {actor} · <Ago time={createdAt} />
          {resumedBy && ` · resumed by ${resumedBy}`}
        </>
      }
      actions={<BatchButtons batch={batch} />}
    >
      <section aria-label="Progress" className="flex flex-col gap-3 card p-4">
        <div role="status" className="flex items-start gap-x-3 gap-y-2 wrap-anywhere max-sm:flex-col">
          <StateBadge state={shortfallOf(batch)?.state ?? state} />
          <p>{describeState(batch, paced)}</p>
        </div>
        <BatchProgress batch={batch} />
      </section>
      {SECTIONS.map(([name, states]) => {
        const own = items.filter((item) => states.includes(shownState(batch, item)));
        return (
          own.length > 0 && (
            <Section key={name} title={name}>
              <LongList label={name} items={own}>
                {(item) => <Item key={item.containerIds[0]} item={item} shown={shownState(batch, item)} />}
              </LongList>
            </Section>
          )
        );
      })}
      <SkippedList skipped={skipped} />
    </Page>
  );
}

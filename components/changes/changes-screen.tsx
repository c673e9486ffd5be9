'use client';

import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { useChanges, useStatus } from '../api/queries';
import { BatchList } from '../bulk/batch-list';
import { Button } from '../ui/button';
import { EmptyState } from '../ui/empty-state';
import { LoadError } from '../ui/load-error';
import { Page } from '../ui/page';
import { Section } from '../ui/section';
import { Skeleton } from '../ui/skeleton';
import { ChangeList } from './change-list';
import { NotInGitNotice } from './git-badge';

function Changes(): ReactNode {
  const status = useStatus().data;
  const { data, error, refetch, hasNextPage, fetchNextPage, isFetchingNextPage } = useChanges({ limit: 50 });
  const changes = data?.pages.flatMap((page) => page.changes) ?? [];
  if (!data && error) return <LoadError error={error} onRetry={refetch} />;
  if (!data || (changes.length === 0 && !status?.source.synced)) return <Skeleton rows={4} label="Loading changes" />;
  if (changes.length === 0) {
    return (
      <EmptyState icon={History} title="No changes yet">
        {status?.readOnly ?? 'Probe changes that you make are listed here with their results. You can undo them.'}
      </EmptyState>
    );
  }
  return (
    <Section title="All changes">
      <NotInGitNotice changes={changes} />
      <ChangeList changes={changes} />
      {hasNextPage && (
        <Button className="self-center" busy={isFetchingNextPage} onClick={() => void fetchNextPage()}>
          Show older changes
        </Button>
      )}{' '}
    </Section>
  );
}

export function ChangesScreen(): ReactNode {
  return (
    <Page title="Changes" subtitle="See who changed what and whether it worked, or undo a change.">
      <BatchList />
      <Changes />
    </Page>
  );
}

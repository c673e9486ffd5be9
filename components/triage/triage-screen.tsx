'use client';

import { CircleCheck } from 'lucide-react';
import Link from 'next/link';
import { useQueryState } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { MAX_PAGE_SIZE } from '@/lib/model/container-query';
import { countOf } from '@/lib/model/format';
import type { Status } from '@/lib/model/status';
import { TROUBLES } from '@/lib/model/verdict';
import { useContainers, useStatus } from '../api/queries';
import { NamespaceSelect } from '../containers/namespace-select';
import { NothingToShow } from '../containers/nothing-to-show';
import { Button } from '../ui/button';
import { EmptyState } from '../ui/empty-state';
import { LoadError } from '../ui/load-error';
import { Page } from '../ui/page';
import { Skeleton } from '../ui/skeleton';
import { RecentChanges } from './recent-changes';
import { Reverts } from './reverts';
import { TroubleList } from './trouble-list';

const PAGE_SIZE = 50;

function tally({ troubles, containers }: Status, filtered: boolean): string {
  const counts = TROUBLES.filter((trouble) => troubles[trouble] > 0).map(
    (trouble) => `${troubles[trouble]} ${trouble}`,
  );
  return counts.length > 0
    ? `Of ${countOf(containers, 'container')}${filtered ? ' in all namespaces' : ''}: ${counts.join(', ')}. Worst first.`
    : 'What is broken now, and why.';
}

function AllWell({ status, namespace }: { status: Status; namespace: string | null }): ReactNode {
  const { state, gaps } = status.source;
  return (
    <EmptyState
      icon={CircleCheck}
      title={`Nothing ${state === 'live' ? 'is' : 'was'} restarting, unready or flapping${namespace ? ` in ${namespace}` : ''}`}
    >
      {gaps.length > 0 && <p>That goes only for what can be read: see the note above.</p>}
      <Link href="/containers" className="link">
        See every container&apos;s probes
      </Link>
    </EmptyState>
  );
}

function Troubles({ namespace }: { namespace: string | null }): ReactNode {
  const [limit, setLimit] = useState(PAGE_SIZE);
  const status = useStatus().data;
  const { data, error, refetch } = useContainers({ trouble: 'any', sort: 'harm', namespace, limit });
  if (!data && error) return <LoadError error={error} onRetry={refetch} />;
  if (!data || !status) return <Skeleton rows={5} label="Loading triage" />;
  if (data.total === 0) {
    return data.synced && status.containers > 0 ? (
      <AllWell status={status} namespace={namespace} />
    ) : (
      <NothingToShow status={status} />
    );
  }
  const hidden = data.total - data.containers.length;
  return (
    <>
      <TroubleList containers={data.containers} />
      {hidden > 0 && limit < MAX_PAGE_SIZE && (
        <Button className="self-center" onClick={() => setLimit(limit + PAGE_SIZE)}>
          Show more ({hidden} left)
        </Button>
      )}
    </>
  );
}

export function TriageScreen(): ReactNode {
  const [namespace, setNamespace] = useQueryState('namespace');
  const status = useStatus().data;
  const namespaces = status?.namespaces ?? [];
  return (
    <Page
      title="Triage"
      subtitle={status ? tally(status, namespace !== null) : '\u00a0'}
      actions={(namespaces.length > 1 || namespace) && <NamespaceSelect value={namespace} onChange={setNamespace} />}
    >
      <Reverts namespace={namespace} />
      <Troubles namespace={namespace} />
      <RecentChanges />
    </Page>
  );
}

'use client';

import { CircleCheck, FileCode } from 'lucide-react';
import { useQueryState } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { MAX_PAGE_SIZE } from '@/lib/model/api/container-query';
import { countOf, sumOf } from '@/lib/model/text/format';
import { isManifests, type Status } from '@/lib/model/api/status';
import { TROUBLES } from '@/lib/model/api/verdict';
import { useOtherContexts } from '../api/context-queries';
import { useStatus, useTriage } from '../api/queries';
import { NamespaceSelect } from '../containers/namespace-select';
import { NothingToShow } from '../containers/nothing-to-show';
import { Link } from '../context/link';
import { ALL_CLUSTERS } from '../shell/screens';
import { Button } from '../ui/button';
import { EmptyState } from '../ui/empty-state';
import { LoadError } from '../ui/load-error';
import { Page } from '../ui/page';
import { Skeleton } from '../ui/skeleton';
import { IncidentCard } from './incident-card';
import { RecentChanges } from './recent-changes';
import { Reverts } from './reverts';
import { TroubleList } from './trouble-list';

const PAGE_SIZE = 50;

function describeTotals({ troubles, recovered, containers }: Status, filtered: boolean): string {
  const counts = [
    ...TROUBLES.map((trouble) => ({ count: troubles[trouble] - recovered[trouble], state: trouble })),
    { count: sumOf(Object.values(recovered)), state: 'recovered' },
  ].flatMap(({ count, state }) => (count > 0 ? `${count} ${state}` : []));
  return counts.length > 0
    ? `Of ${countOf(containers, 'container')}${filtered ? ' in all namespaces' : ''}: ${counts.join(', ')}. Worst first.`
    : 'Failing containers and their causes.';
}

function AllHealthy({ status, namespace }: { status: Status; namespace: string | null }): ReactNode {
  const { state, gaps } = status.source;
  if (isManifests(status.source)) {
    return (
      <EmptyState icon={FileCode} title="These files show no failing pods">
        <p>Manifests do not include pod status.</p>
        <Link href="/audit" className="link">
          See the audit findings
        </Link>
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={CircleCheck}
      title={`Nothing ${state === 'live' ? 'is' : 'was'} restarting, unready or flapping${namespace ? ` in ${namespace}` : ''}`}
    >
      {gaps.length > 0 && <p>This covers only what Probedeck could read. See the warning above.</p>}
      <Link href="/containers" className="link">
        See every container&apos;s probes
      </Link>
    </EmptyState>
  );
}

function Troubles({ namespace }: { namespace: string | null }): ReactNode {
  const [limit, setLimit] = useState(PAGE_SIZE);
  const status = useStatus().data;
  const { data, error, refetch } = useTriage({ namespace, limit });
  if (!data && error) return <LoadError error={error} onRetry={refetch} />;
  if (!data || !status) return <Skeleton rows={5} label="Loading triage" />;
  const { incidents, containers, more } = data;
  if (incidents.length + containers.length === 0) {
    return data.synced && status.containers > 0 ? (
      <AllHealthy status={status} namespace={namespace} />
    ) : (
      <NothingToShow status={status} />
    );
  }
  return (
    <>
      {incidents.map((incident) => (
        <IncidentCard key={incident.id} incident={incident} />
      ))}
      {containers.length > 0 && <TroubleList label="Failing containers" containers={containers} className="card" />}
      {more > 0 && limit < MAX_PAGE_SIZE && (
        <Button className="self-center" onClick={() => setLimit(limit + PAGE_SIZE)}>
          Show more ({more} left)
        </Button>
      )}
    </>
  );
}

export function TriageScreen(): ReactNode {
  const [namespace, setNamespace] = useQueryState('namespace');
  const status = useStatus().data;
  const namespaces = status?.namespaces ?? [];
  const hasOthers = useOtherContexts().length > 0;
  return (
    <Page
      title="Triage"
      subtitle={status ? describeTotals(status, namespace !== null) : '\u00a0'}
      actions={
        <div className="flex flex-wrap items-center gap-x-4 gap-y-2 empty:hidden">
          {hasOthers && (
            <Link href={ALL_CLUSTERS.path} className="link">
              {ALL_CLUSTERS.title}
            </Link>
          )}
          {(namespaces.length > 1 || namespace) && <NamespaceSelect value={namespace} onChange={setNamespace} />}
        </div>
      }
    >
      <Reverts namespace={namespace} />
      <Troubles namespace={namespace} />
      <RecentChanges namespace={namespace} />
    </Page>
  );
}

'use client';

import { SearchX } from 'lucide-react';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { isProbedeckError } from '@/lib/model/api/errors';
import { isManifests } from '@/lib/model/api/status';
import { countOf } from '@/lib/model/text/format';
import { formatLocation } from '@/lib/model/files/location';
import { useChanges, useContainer, useStatus } from '../api/queries';
import { ChangeList } from '../changes/change-list';
import { Link } from '../context/link';
import { HistorySection } from '../history/history-section';
import { TestSection } from '../probe-test/test-section';
import { HeadroomSection } from '../tune/headroom-section';
import { EmptyState } from '../ui/empty-state';
import { LoadError } from '../ui/load-error';
import { Page } from '../ui/page';
import { Section } from '../ui/section';
import { Skeleton } from '../ui/skeleton';
import { Diagnosis } from './diagnosis';
import { Events } from './events';
import { Facts } from './facts';
import { Findings } from './findings';
import { IncidentNotice } from './incident-notice';
import { Pods } from './pods';
import { PreviousLog } from './previous-log';
import { Probes } from './probes';
import { SummaryButton } from './summary-button';

const CHANGES_SHOWN = 3;
const ROLES = { app: 'Container', sidecar: 'Native sidecar', init: 'Init container' };

function Missing({ error, onRetry }: { error: Error | null; onRetry(): unknown }): ReactNode {
  const synced = useStatus().data?.source.synced;
  const gone = isProbedeckError(error, 'not-found');
  if (!error || (gone && !synced)) return <Skeleton rows={5} label="Loading the container" />;
  if (!gone) return <LoadError error={error} onRetry={onRetry} />;
  return (
    <EmptyState icon={SearchX} title="Container not found">
      <p>
        Its workload may have been deleted, the link may be for another cluster, or you may not have access to its
        namespace.
      </p>
      <Link href="/containers" className="link">
        See all containers
      </Link>
    </EmptyState>
  );
}

export function ContainerScreen({ id }: { id: string }): ReactNode {
  const { data: container, error, refetch } = useContainer(id);
  const changes = useChanges({ containerId: id, limit: 10 }).data?.pages[0]?.changes ?? [];
  const source = useStatus().data?.source;
  const [editing] = useQueryState('edit');
  // A server that has just restarted does not know the container yet, and an open editor must keep its draft.
  if (!container || (isProbedeckError(error, 'not-found') && !editing)) {
    return (
      <Page title="Container">
        <Missing error={error} onRetry={refetch} />
      </Page>
    );
  }
  const { workload, name, namespace, role, restarts, location } = container;
  // Manifests have no pods, unless a dump is beside them.
  const runs = !source || !isManifests(source) || container.pods.total > 0;
  const subtitle = [
    `${ROLES[role]} of a ${workload.kind} in ${namespace}`,
    location?.environment && `Rendered for ${location.environment}`,
    location && container.pods.total === 0 ? formatLocation(location) : countOf(restarts, 'restart'),
  ];
  return (
    <Page
      title={`${workload.name} / ${name}`}
      subtitle={subtitle.filter(Boolean).join(' · ')}
      actions={runs && <SummaryButton container={container} changes={changes} />}
    >
      <IncidentNotice container={container} />
      <Diagnosis container={container} />
      {changes.length > 0 && (
        <Section title="Latest changes">
          <ChangeList changes={changes.slice(0, CHANGES_SHOWN)} />
        </Section>
      )}
      {role !== 'init' && (
        <>
          <Probes container={container} />
          <HeadroomSection container={container} />
          <Findings container={container} />
          <TestSection container={container} />
        </>
      )}
      {runs && <HistorySection id={id} />}
      <Facts container={container} />
      {runs && (
        <>
          <Pods container={container} />
          <Events events={container.events} withheld={container.eventsWithheld} />
          <PreviousLog container={container} />
        </>
      )}
    </Page>
  );
}

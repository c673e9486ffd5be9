'use client';

import { SearchX } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import type { ContainerDetail } from '@/lib/model/container';
import { isProbedeckError } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';
import { useChanges, useContainer, useStatus } from '../api/queries';
import { ChangeList } from '../changes/change-list';
import { RemedyButton } from '../changes/remedy-button';
import { TroubleBadge } from '../triage/trouble-badge';
import { VerdictText } from '../triage/verdict-text';
import { EmptyState } from '../ui/empty-state';
import { LoadError } from '../ui/load-error';
import { Page } from '../ui/page';
import { Section } from '../ui/section';
import { Skeleton } from '../ui/skeleton';
import { Events } from './events';
import { Facts } from './facts';
import { Pods } from './pods';
import { PreviousLog } from './previous-log';
import { Probes } from './probes';

function Diagnosis({ container }: { container: ContainerDetail }): ReactNode {
  const { trouble, verdict } = container;
  if (!trouble || !verdict) return null;
  return (
    <section
      aria-label="Verdict"
      className="grid items-start gap-x-6 gap-y-3 card p-4 md:grid-cols-[auto_minmax(0,1fr)_auto]"
    >
      <div>
        <TroubleBadge trouble={trouble} />
      </div>
      <VerdictText container={container} verdict={verdict} />
      {verdict.remedy && (
        <div className="md:w-72">
          <RemedyButton container={container} remedy={verdict.remedy} />
        </div>
      )}
    </section>
  );
}

function OwnChanges({ id }: { id: string }): ReactNode {
  const changes = useChanges({ containerId: id, limit: 3 }).data?.pages[0]?.changes ?? [];
  if (changes.length === 0) return null;
  return (
    <Section title="Latest changes">
      <ChangeList changes={changes} />
    </Section>
  );
}

function Missing({ error, onRetry }: { error: Error | null; onRetry(): unknown }): ReactNode {
  const synced = useStatus().data?.source.synced;
  const gone = isProbedeckError(error, 'not-found');
  if (!error || (gone && !synced)) return <Skeleton rows={5} label="Loading the container" />;
  if (!gone) return <LoadError error={error} onRetry={onRetry} />;
  return (
    <EmptyState icon={SearchX} title="There is no such container">
      <p>Its workload may have been deleted, or the link is for another cluster.</p>
      <Link href="/containers" className="link">
        See all containers
      </Link>
    </EmptyState>
  );
}

export function ContainerScreen({ id }: { id: string }): ReactNode {
  const { data: container, error, refetch } = useContainer(id);
  if (!container || isProbedeckError(error, 'not-found')) {
    return (
      <Page title="Container">
        <Missing error={error} onRetry={refetch} />
      </Page>
    );
  }
  const { workload, name, namespace, role, restarts } = container;
  return (
    <Page
      title={`${workload.name} / ${name}`}
      subtitle={`${role === 'sidecar' ? 'Native sidecar' : 'Container'} of a ${workload.kind} in ${namespace} · ${countOf(restarts, 'restart')}`}
    >
      <Diagnosis container={container} />
      <Facts container={container} />
      <Probes container={container} />
      <OwnChanges id={id} />
      <Pods container={container} />
      <Events events={container.events} />
      <PreviousLog container={container} />
    </Page>
  );
}

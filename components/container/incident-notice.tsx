import type { ReactNode } from 'react';
import type { ContainerDetail } from '@/lib/model/api/container';
import { useIncidentOf } from '../api/queries';
import { Link } from '../context/link';
import { IncidentHeading } from '../triage/incident-heading';
import { IncidentTimeline } from '../triage/incident-timeline';

export function IncidentNotice({ container }: { container: ContainerDetail }): ReactNode {
  const incident = useIncidentOf(container);
  if (!incident) return null;
  const { root, rootContainers, containerIds, timeline } = incident;
  const rootIsElsewhere = rootContainers > 0 && containerIds.indexOf(container.id) >= rootContainers;
  return (
    <section aria-label="Incident" className="grid gap-x-8 gap-y-3 card p-4 lg:grid-cols-2">
      <div className="flex min-w-0 flex-col items-start gap-1">
        <IncidentHeading incident={incident} />
        {rootIsElsewhere && (
          <Link href={`/containers/${containerIds[0]}`} className="wrap-anywhere link">
            Open {root?.name}
          </Link>
        )}
      </div>
      <IncidentTimeline entries={timeline} />
    </section>
  );
}

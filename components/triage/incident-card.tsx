import { ChevronDown, ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { countOf, formatCount, listOf, truncate } from '@/lib/model/text/format';
import { describeRoot, type ListedIncident } from '@/lib/model/api/incident';
import { Link } from '../context/link';
import { IncidentHeading } from './incident-heading';
import { IncidentTimeline } from './incident-timeline';
import { RootChange } from './root-change';
import { TroubleList } from './trouble-list';

/** The root comes first, with the affected containers collapsed below. If it has no row, the first to fail is shown. */
export function IncidentCard({ incident }: { incident: ListedIncident }): ReactNode {
  const { root, containers, containerIds, rootContainers, timeline } = incident;
  const [open, setOpen] = useState(false);
  const shown = containers.slice(0, Math.max(1, rootContainers));
  const folded = containers.slice(shown.length);
  const foldedCount = containerIds.length - shown.length;
  const unlisted = containerIds.length - containers.length;
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <section aria-label={`Incident: ${root ? describeRoot(root) : 'no root cause found'}`} className="divide-y card">
      <div className="grid gap-x-8 gap-y-3 px-4 py-3 lg:grid-cols-2">
        <IncidentHeading incident={incident} />
        <IncidentTimeline entries={timeline} />
      </div>
      {root && rootContainers === 0 && <RootChange root={root} since={incident.since} />}
      <TroubleList label={rootContainers > 0 ? 'Root cause' : 'First to fail'} containers={shown} />
      {folded.length > 0 && (
        <button
          type="button"
          aria-expanded={open}
          className="flex w-full cursor-pointer items-start gap-1.5 px-4 py-2.5 text-left"
          onClick={() => setOpen(!open)}
        >
          <Chevron aria-hidden className="mt-0.5 size-4 shrink-0 text-muted" />
          <span className="min-w-0 wrap-anywhere">
            <span className="font-medium">
              {countOf(foldedCount, rootContainers > 0 ? 'affected container' : 'more container')}
            </span>{' '}
            <span className="text-muted">
              {truncate(listOf([...new Set(folded.map(({ workload }) => workload.name))]), 120)}
            </span>
          </span>
        </button>
      )}
      {open && folded.length > 0 && <TroubleList label="Affected containers" containers={folded} />}
      {open && unlisted > 0 && (
        <p className="px-4 py-2.5 text-muted">
          And {formatCount(unlisted)} more.{' '}
          <Link href="/containers?trouble=any" className="link">
            See all failing containers
          </Link>
        </p>
      )}
    </section>
  );
}

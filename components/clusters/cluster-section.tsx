import { EyeOff, LoaderCircle, Unplug } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import type { ContainerPage } from '@/lib/model/api/container';
import { countOf, formatAge } from '@/lib/model/text/format';
import type { Status } from '@/lib/model/api/status';
import { Link } from '../context/link';
import { ContextBadges } from '../context/context-badges';
import { ConnectionBadge } from '../shell/connection-badge';
import { Notice } from '../ui/notice';
import { Skeleton } from '../ui/skeleton';
import { ClusterTrouble } from './cluster-trouble';
import { useClusterOverview } from './use-cluster-overview';

function Outage({ children }: { children: ReactNode }): ReactNode {
  return (
    <Notice role="alert" tone="bad" icon={Unplug}>
      {children}
    </Notice>
  );
}

/** Warns when the list is incomplete or out of date. */
function Caveats({ status: { source, now } }: { status: Status }): ReactNode {
  const { problem, staleSince, synced, gaps } = source;
  if (problem) {
    const age = staleSince && formatAge(Date.parse(now) - Date.parse(staleSince));
    return (
      <Outage>
        {age && <strong>This data is out of date. Last updated {age} ago. </strong>}
        {problem} Probedeck keeps retrying.
      </Outage>
    );
  }
  if (!synced) {
    return (
      <Notice role="status" tone="accent" icon={LoaderCircle}>
        Still reading the cluster.
      </Notice>
    );
  }
  return (
    gaps[0] && (
      <Notice tone="warn" icon={EyeOff}>
        {gaps[0].message} {gaps.length > 1 && `Open this context to see ${countOf(gaps.length - 1, 'more warning')}.`}
      </Notice>
    )
  );
}

function Troubles({
  context,
  status,
  troubled,
}: {
  context: string;
  status: Status;
  troubled: ContainerPage;
}): ReactNode {
  const { containers, total } = troubled;
  if (total === 0) {
    if (status.source.state !== 'live') return null;
    if (status.containers === 0)
      return <Notice tone="neutral">{status.forbidden ?? 'There are no containers to show.'}</Notice>;
    return (
      <Notice tone="good">
        Nothing is restarting, unready or flapping in {countOf(status.containers, 'container')}.
      </Notice>
    );
  }
  return (
    <>
      <ul aria-label="Failing containers" className="divide-y card">
        {containers.map((container) => (
          <ClusterTrouble key={container.id} context={context} container={container} />
        ))}
      </ul>
      {total > containers.length && (
        <Link href="/" context={context} className="self-center link">
          See all {total} in {context}
        </Link>
      )}
    </>
  );
}

/** Each cluster loads, fails and updates independently of the others. */
export function ClusterSection({ context }: { context: string }): ReactNode {
  const headingId = useId();
  const overview = useClusterOverview(context, { polls: true });
  const loaded = overview && 'status' in overview ? overview : undefined;
  return (
    <section aria-labelledby={headingId} className="mt-1 flex min-w-0 flex-col gap-2">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <h2 id={headingId} className="min-w-0 font-semibold wrap-anywhere">
          <Link href="/" context={context} className="link">
            {context}
          </Link>
        </h2>
        {loaded && <ContextBadges {...loaded.status} />}
        {loaded && <ConnectionBadge source={loaded.status.source} connected />}
        {loaded && loaded.troubled.total > 0 && (
          <p className="ml-auto text-xs text-muted">
            {loaded.troubled.total} of {countOf(loaded.status.containers, 'container')} failing
          </p>
        )}
      </div>
      {!overview && <Skeleton rows={1} label={`Loading ${context}`} />}
      {overview && 'failure' in overview && <Outage>{overview.failure}</Outage>}
      {loaded && <Caveats status={loaded.status} />}
      {loaded && <Troubles context={context} status={loaded.status} troubled={loaded.troubled} />}
    </section>
  );
}

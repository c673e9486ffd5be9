import { Boxes, EyeOff, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { countOf } from '@/lib/model/text/format';
import type { Status } from '@/lib/model/api/status';
import { Link } from '../context/link';
import { EmptyState } from '../ui/empty-state';
import { Skeleton } from '../ui/skeleton';

/** Explains a list that is empty without filters. It never presents unread data as healthy. */
export function NothingToShow({ status: { source, healthChecks } }: { status: Status }): ReactNode {
  if (!source.synced && !source.problem) return <Skeleton rows={5} label="Reading the cluster" />;
  if (!source.synced) {
    return (
      <EmptyState icon={Unplug} title="The cluster has not been read yet">
        This page updates automatically when the cluster responds.
      </EmptyState>
    );
  }
  if (source.gaps.some(({ code }) => code === 'forbidden')) {
    return (
      <EmptyState icon={EyeOff} title="You do not have permission to view any containers">
        <p>
          If you have access to a namespace, start Probedeck with <code className="text-ink">-n NAMESPACE</code>, or add
          the namespace under <code className="text-ink">contexts</code> in the config file.
        </p>
      </EmptyState>
    );
  }
  if (healthChecks > 0) {
    return (
      <EmptyState icon={Boxes} title="These files define no containers">
        <Link href="/containers" className="link">
          See their {countOf(healthChecks, 'Google health check')}
        </Link>
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={Boxes} title="There are no containers">
      Workloads appear here as soon as they are created.
    </EmptyState>
  );
}

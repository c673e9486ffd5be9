import { Boxes, FileCode, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '@/lib/model/api/status';
import type { TuningPage } from '@/lib/model/api/tuning';
import { NothingToShow } from '../containers/nothing-to-show';
import { Link } from '../context/link';
import { Button } from '../ui/button';
import { EmptyState } from '../ui/empty-state';
import { useTuneFilters } from './use-tune-filters';

const AUDIT_LINK = (
  <Link href="/audit" className="link">
    See the audit findings
  </Link>
);

export function NothingRuns(): ReactNode {
  return (
    <EmptyState icon={FileCode} title="Nothing runs in these files, so nothing is measured">
      <p>To tune these probes, start Probedeck on a cluster that runs them.</p>
      {AUDIT_LINK}
    </EmptyState>
  );
}

export function NoRows({ status, page: { total, synced } }: { status: Status; page: TuningPage }): ReactNode {
  const [{ q, namespace, risk }, setFilters] = useTuneFilters();
  if (total > 0) {
    return (
      <EmptyState icon={SearchX} title="This page is past the end of the list">
        <Button onClick={() => setFilters({ page: null })}>Go to the first page</Button>
      </EmptyState>
    );
  }
  if (!synced || status.containers === 0) return <NothingToShow status={status} />;
  if (q || namespace || risk) {
    return (
      <EmptyState icon={SearchX} title="No containers match the filters">
        <Button onClick={() => setFilters(null)}>Clear the filters</Button>
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={Boxes} title="No container has a probe to tune">
      {AUDIT_LINK}
    </EmptyState>
  );
}

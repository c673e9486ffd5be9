'use client';

import { CircleCheck, SearchX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { isAtLeast } from '@/lib/model/api/audit';
import {
  describeCounts,
  describeSubjects,
  isOpen,
  type AuditOverview,
  type SeverityCounts,
} from '@/lib/model/api/audit-report';
import { MAX_PAGE_SIZE } from '@/lib/model/api/container-query';
import { capitalise, sumOf } from '@/lib/model/text/format';
import type { HealthCheckList } from '@/lib/model/health-check/view';
import { useAudit } from '../api/audit-queries';
import { useHealthChecks } from '../api/health-check-queries';
import { useStatus } from '../api/queries';
import { NothingToShow } from '../containers/nothing-to-show';
import { ExportButton } from '../export/export-button';
import { CheckFindings } from '../health-checks/check-findings';
import { Button } from '../ui/button';
import { EmptyState } from '../ui/empty-state';
import { LoadError } from '../ui/load-error';
import { ShowMore } from '../ui/long-list';
import { Page } from '../ui/page';
import { Section } from '../ui/section';
import { Skeleton } from '../ui/skeleton';
import { useDebounced } from '../ui/use-debounced';
import { AuditFilters } from './audit-filters';
import { CoverageTable } from './coverage-table';
import { GroupItem } from './group-item';
import { LesserFindings } from './lesser-findings';
import { NO_FILTERS, useAuditFilters } from './use-audit-filters';

const PAGE_SIZE = 50;
const POLICY = { path: 'policy', description: 'The ensure-probes policy, as a ytt overlay', fixedFormat: true };
const NO_CHECKS: HealthCheckList = { healthChecks: [], findings: [] };

function countOpen({ counts }: AuditOverview, checks: HealthCheckList): SeverityCounts {
  const all = { ...counts };
  for (const { severity } of checks.findings.filter(isOpen)) all[severity]++;
  return all;
}

function describeTotals(overview: AuditOverview, checks: HealthCheckList, silenced: number): string {
  const subjects = describeSubjects(sumOf(overview.coverage.map((row) => row.containers)), checks.healthChecks.length);
  return `${capitalise(describeCounts(countOpen(overview, checks)))} in ${subjects}.${silenced > 0 ? ` ${silenced} silenced.` : ''}`;
}

interface NoFindingsProps {
  filtered: boolean;
  /** There are findings, but none is severe enough to be shown. */
  hasLesser: boolean;
  onClear(): void;
}

function NoFindings({ filtered, hasLesser, onClear }: NoFindingsProps): ReactNode {
  const partial = useStatus().data?.source.gaps.length;
  if (filtered && !hasLesser) {
    return (
      <EmptyState icon={SearchX} title="No findings match the filters">
        <Button onClick={onClear}>Clear the filters</Button>
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={CircleCheck} title={hasLesser ? 'No finding needs action' : 'No findings'}>
      {Boolean(partial) && 'This covers only what Probedeck could read. See the warning above.'}
    </EmptyState>
  );
}

export function AuditScreen(): ReactNode {
  const [{ by, open, minSeverity, ...filters }, setFilters] = useAuditFilters();
  const [limit, setLimit] = useState(PAGE_SIZE);
  // Whoever asks for one severity, or for the silenced findings, wants them all.
  const hidesLesser = !filters.severity && !filters.silenced;
  const filter = { ...filters, q: useDebounced(filters.q, 150), minSeverity: hidesLesser ? minSeverity : 'info' };
  const status = useStatus().data;
  const { data, error, refetch } = useAudit({ ...filter, by, limit });
  const { data: found, error: checksError, refetch: refetchChecks } = useHealthChecks(filter.q);
  // A health check is in no namespace.
  const checks = (!filter.namespace && found) || NO_CHECKS;
  const onChecks = checks.findings.filter(
    (finding) =>
      isOpen(finding) !== filter.silenced &&
      (filter.severity ? finding.severity === filter.severity : isAtLeast(finding.severity, filter.minSeverity)),
  );
  const silenced = (data?.silenced ?? 0) + checks.findings.filter((finding) => !isOpen(finding)).length;

  const body = (): ReactNode => {
    if (!data && error) return <LoadError error={error} onRetry={refetch} />;
    if (!found && checksError) return <LoadError error={checksError} onRetry={refetchChecks} />;
    if (!data || !status || !found) return <Skeleton rows={6} label="Loading the audit" />;
    if (status.containers + status.healthChecks === 0 || (!data.synced && data.total === 0))
      return <NothingToShow status={status} />;
    const counts = countOpen(data, checks);
    return (
      <>
        {(data.total > 0 || onChecks.length === 0) && (
          <Section title={filter.silenced ? 'Silenced findings' : 'Findings'} aside="Most severe first">
            {data.total === 0 ? (
              <NoFindings
                filtered={Object.values(filters).some(Boolean)}
                hasLesser={hidesLesser && Object.values(counts).some(Boolean)}
                onClear={() => setFilters(NO_FILTERS)}
              />
            ) : (
              <ul aria-label={`Findings by ${data.by}`} className="divide-y overflow-hidden card">
                {data.groups.map((group) => (
                  <GroupItem
                    key={group.key}
                    group={group}
                    by={data.by}
                    filter={filter}
                    open={open === group.key}
                    onToggle={() => setFilters({ open: open === group.key ? null : group.key })}
                  />
                ))}
              </ul>
            )}
            {limit < MAX_PAGE_SIZE && (
              <ShowMore left={data.total - data.groups.length} onClick={() => setLimit(4 * limit)} />
            )}
          </Section>
        )}
        {onChecks.length > 0 && (
          <Section title="Google health checks" aside="Most severe first">
            <CheckFindings findings={onChecks} named />
          </Section>
        )}
        {hidesLesser && <LesserFindings counts={counts} />}
        {data.coverage.length > 0 && (
          <Section
            title="Coverage"
            aside={
              <ExportButton small variant="quiet" subject={POLICY}>
                Export the ensure-probes policy
              </ExportButton>
            }
          >
            <CoverageTable coverage={data.coverage} q={filter.q} onPick={(namespace) => setFilters({ namespace })} />
          </Section>
        )}
      </>
    );
  };

  return (
    <Page
      title="Audit"
      subtitle={data && found ? describeTotals(data, checks, silenced) : 'Probe settings that could cause failures.'}
    >
      <AuditFilters silenced={silenced} />
      {body()}
    </Page>
  );
}

'use client';

import { Pencil, SearchX } from 'lucide-react';
import dynamic from 'next/dynamic';
import { useQueryState } from 'nuqs';
import { useId, type ReactNode } from 'react';
import { isProbedeckError } from '@/lib/model/api/errors';
import { fieldsIn } from '@/lib/model/health-check/health-check';
import { formatLocation } from '@/lib/model/files/location';
import { useHealthCheck } from '../api/health-check-queries';
import { useChanges } from '../api/queries';
import { ChangeList } from '../changes/change-list';
import { Link } from '../context/link';
import { Button } from '../ui/button';
import { EmptyState } from '../ui/empty-state';
import { LoadError } from '../ui/load-error';
import { LockNote } from '../ui/lock-note';
import { Page } from '../ui/page';
import { Section } from '../ui/section';
import { Skeleton } from '../ui/skeleton';
import { TerraformAddress } from './terraform-address';
import { GroupCard, SettingsCard } from './check-cards';
import { CheckFindings } from './check-findings';

const CheckEditor = dynamic(() => import('./check-editor'));

const CHANGES_SHOWN = 3;

function Missing({ error, onRetry }: { error: Error | null; onRetry(): unknown }): ReactNode {
  if (!error) return <Skeleton rows={3} label="Loading the health check" />;
  if (!isProbedeckError(error, 'not-found')) return <LoadError error={error} onRetry={onRetry} />;
  return (
    <EmptyState icon={SearchX} title="Health check not found">
      <p>It may have been renamed or removed, or the link may be for other files.</p>
      <Link href="/containers" className="link">
        See all health checks
      </Link>
    </EmptyState>
  );
}

export function HealthCheckScreen({ id }: { id: string }): ReactNode {
  const reasonId = useId();
  // It may name a fix, by its label. So a link can only prefill an edit that the audit offers.
  const [editing, setEditing] = useQueryState('edit');
  const { data: healthCheck, error, refetch } = useHealthCheck(id);
  const changes = useChanges({ healthCheckId: id, limit: CHANGES_SHOWN }).data?.pages[0]?.changes ?? [];
  if (!healthCheck || isProbedeckError(error, 'not-found')) {
    return (
      <Page title="Health check">
        <Missing error={error} onRetry={refetch} />
      </Page>
    );
  }
  const { name, location, group, fields, findings, access } = healthCheck;
  const hasSettings = fieldsIn(fields).length > 0;
  return (
    <Page
      title={<TerraformAddress of={name} />}
      subtitle={
        <p className="wrap-anywhere">
          Compute Engine {group ? 'managed instance group' : 'health check'} · {formatLocation(location)}
        </p>
      }
      actions={
        hasSettings && (
          <Button
            icon={Pencil}
            disabled={!access.allowed}
            aria-describedby={reasonId}
            onClick={() => setEditing('settings')}
          >
            Edit health check
          </Button>
        )
      }
    >
      {!access.allowed && <LockNote id={reasonId}>{access.reason}</LockNote>}
      <SettingsCard healthCheck={healthCheck} />
      {findings.length > 0 && (
        <Section title="Audit">
          <CheckFindings findings={findings.map((finding) => ({ ...finding, healthCheckId: id }))} />
        </Section>
      )}
      {group && <GroupCard healthCheck={healthCheck} group={group} />}
      {changes.length > 0 && (
        <Section title="Latest changes">
          <ChangeList changes={changes} />
        </Section>
      )}
      {editing !== null && hasSettings && access.allowed && (
        <CheckEditor
          healthCheck={healthCheck}
          start={findings.find(({ fix }) => fix?.label === editing)?.fix?.settings ?? {}}
          onClose={() => setEditing(null)}
        />
      )}
    </Page>
  );
}

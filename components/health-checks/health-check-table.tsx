import type { ReactNode } from 'react';
import { countSeverities, isOpen } from '@/lib/model/api/audit-report';
import { capitalise } from '@/lib/model/text/format';
import { describeCall } from '@/lib/model/health-check/text';
import type { HealthCheckView } from '@/lib/model/health-check/view';
import { formatLocation } from '@/lib/model/files/location';
import { useHealthChecks } from '../api/health-check-queries';
import { SeverityCountBadges } from '../audit/severity-badge';
import { Link } from '../context/link';
import { DataTable } from '../ui/data-table';
import { LoadError } from '../ui/load-error';
import { Section } from '../ui/section';
import { Skeleton } from '../ui/skeleton';
import { TerraformAddress } from './terraform-address';
import { describeHang, describeUse } from './describe';
import { CheckSetting } from './check-setting';

const TITLE = 'Google health checks';
const FIELDS = ['checkIntervalSec', 'timeoutSec', 'unhealthyThreshold', 'initialDelaySec'] as const;
const COLUMNS = [
  'Group or check',
  'Request',
  'Interval',
  'Timeout',
  'Failures',
  'Initial delay',
  'If the app hangs',
  'Findings',
];

function Row({ healthCheck }: { healthCheck: HealthCheckView }): ReactNode {
  const { id, name, location, check } = healthCheck;
  const open = healthCheck.findings.filter(isOpen);
  return (
    <tr>
      <th scope="row" className="min-w-64 align-top font-normal wrap-anywhere">
        <Link href={`/health-checks/${id}`} className="font-medium link">
          <TerraformAddress of={name} />
        </Link>
        <p className="text-xs text-muted">{formatLocation(location)}</p>
      </th>
      <td className="min-w-44 wrap-anywhere">
        {check ? <code className="text-xs">{describeCall(healthCheck)}</code> : describeCall(healthCheck)}
        <p className="text-xs text-muted">{describeUse(healthCheck)}</p>
      </td>
      {FIELDS.map((field) => (
        <td key={field} className="min-w-24">
          <CheckSetting healthCheck={healthCheck} field={field} />
        </td>
      ))}
      <td className="whitespace-nowrap">{capitalise(describeHang(healthCheck).replace('the VM is ', ''))}</td>
      <td>
        {open.length > 0 ? (
          <SeverityCountBadges counts={countSeverities(open)} />
        ) : (
          <span className="text-muted">none</span>
        )}
      </td>
    </tr>
  );
}

/** `alone` is for a source with no containers, where the table may take the whole page. */
export function HealthCheckTable({ q, alone }: { q: string; alone: boolean }): ReactNode {
  const { data, error, refetch } = useHealthChecks(q);
  const body = (): ReactNode => {
    if (!data)
      return error ? (
        <LoadError error={error} onRetry={refetch} />
      ) : (
        <Skeleton rows={2} label="Loading health checks" />
      );
    if (data.healthChecks.length === 0)
      return <p className="card px-4 py-3 text-muted">No health checks match the search.</p>;
    return (
      <DataTable label={TITLE} columns={COLUMNS} height={alone ? 'max-h-[70vh]' : 'max-h-[30vh]'}>
        {data.healthChecks.map((healthCheck) => (
          <Row key={healthCheck.id} healthCheck={healthCheck} />
        ))}
      </DataTable>
    );
  };
  return (
    <Section title={TITLE} aside="Compute Engine, as defined in the Terraform files">
      {body()}
    </Section>
  );
}

import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ListedCheckFinding } from '@/lib/model/health-check/view';
import { formatLocation } from '@/lib/model/files/location';
import { useStatus } from '../api/queries';
import { FindingItem } from '../audit/finding-item';
import { Link, useNavigate } from '../context/link';
import { Button } from '../ui/button';
import { TerraformAddress } from './terraform-address';

/** Opens the editor with the fix filled in. */
function FindingFix({ finding: { healthCheckId, fix, advice, silenced } }: { finding: ListedCheckFinding }): ReactNode {
  const navigate = useNavigate();
  const readOnly = useStatus().data?.readOnly;
  if (silenced !== null) return null;
  if (!fix) return <p className="text-xs text-muted">{advice}</p>;
  if (readOnly) return <p className="text-xs">Fix: {fix.label}</p>;
  const open = (): void => navigate(`/health-checks/${healthCheckId}?${new URLSearchParams({ edit: fix.label })}`);
  return (
    <Button small icon={Wrench} className="h-auto! max-w-full py-1" onClick={open}>
      <span className="text-left whitespace-normal">{fix.label}…</span>
    </Button>
  );
}

/** `named` shows each finding's health check, as a link. */
export function CheckFindings({ findings, named }: { findings: ListedCheckFinding[]; named?: boolean }): ReactNode {
  return (
    <ul aria-label="Findings on health checks" className="divide-y card">
      {findings.map((finding) => {
        const { healthCheckId, resource, location, message } = finding;
        const heading = named && (
          <Link href={`/health-checks/${healthCheckId}`} className="font-medium link">
            <TerraformAddress of={resource} />
          </Link>
        );
        const where = formatLocation(location);
        return (
          <FindingItem key={where + message} finding={finding} heading={heading} where={where}>
            <FindingFix finding={finding} />
          </FindingItem>
        );
      })}
    </ul>
  );
}

import { Info, OctagonAlert, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { SEVERITIES, type Severity } from '@/lib/model/api/audit';
import { describeSeverityCount, type SeverityCounts } from '@/lib/model/api/audit-report';
import { Badge } from '../ui/badge';
import type { Tone } from '../ui/tone';

export const SEVERITY_BADGES: Record<Severity, { label: string; tone: Tone; icon: LucideIcon }> = {
  critical: { label: 'Critical', tone: 'bad', icon: OctagonAlert },
  warning: { label: 'Warning', tone: 'warn', icon: TriangleAlert },
  info: { label: 'Info', tone: 'neutral', icon: Info },
};

export function SeverityBadge({ severity }: { severity: Severity }): ReactNode {
  const { label, ...style } = SEVERITY_BADGES[severity];
  return <Badge {...style}>{label}</Badge>;
}

export function SeverityCountBadges({ counts }: { counts: SeverityCounts }): ReactNode {
  return (
    <span className="inline-flex gap-1 tabular-nums">
      {SEVERITIES.filter((severity) => counts[severity] > 0).map((severity) => {
        const { tone, icon } = SEVERITY_BADGES[severity];
        return (
          <Badge key={severity} tone={tone} icon={icon}>
            {describeSeverityCount(severity, counts[severity])}
          </Badge>
        );
      })}
    </span>
  );
}

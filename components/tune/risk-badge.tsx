import { CircleCheck, CircleHelp, Hourglass, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TuningRisk } from '@/lib/model/api/tuning';
import { Badge } from '../ui/badge';
import type { Tone } from '../ui/tone';

export const RISK_BADGES: Record<TuningRisk, { label: string; meaning: string; tone: Tone; icon: LucideIcon }> = {
  tight: { label: 'Tight', meaning: 'May fail a healthy container', tone: 'bad', icon: TriangleAlert },
  lax: { label: 'Lax', meaning: 'Waits longer than needed', tone: 'warn', icon: Hourglass },
  unknown: { label: 'Unknown', meaning: 'Too little evidence yet', tone: 'neutral', icon: CircleHelp },
  fine: { label: 'Fine', meaning: 'Fits what was measured', tone: 'good', icon: CircleCheck },
};

export function RiskBadge({ risk }: { risk: TuningRisk }): ReactNode {
  const { label, tone, icon } = RISK_BADGES[risk];
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}

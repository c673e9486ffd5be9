import { CircleCheck, CircleOff, EyeOff, RotateCw, Waves, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Trouble } from '@/lib/model/api/verdict';
import { Badge } from '../ui/badge';
import type { Tone } from '../ui/tone';

export const TROUBLE_BADGES: Record<Trouble, { label: string; tone: Tone; icon: LucideIcon }> = {
  restarting: { label: 'Restarting', tone: 'bad', icon: RotateCw },
  unready: { label: 'Unready', tone: 'bad', icon: CircleOff },
  flapping: { label: 'Flapping', tone: 'warn', icon: Waves },
  unchecked: { label: 'Unchecked', tone: 'warn', icon: EyeOff },
};

const RECOVERED = { label: 'Recovered', tone: 'neutral', icon: CircleCheck } as const;

export function TroubleBadge({ trouble, recovered }: { trouble: Trouble; recovered?: boolean }): ReactNode {
  const { label, tone, icon } = recovered ? RECOVERED : TROUBLE_BADGES[trouble];
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}

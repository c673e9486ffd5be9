import {
  CircleCheck,
  CirclePause,
  CircleX,
  Eye,
  RefreshCw,
  Replace,
  TriangleAlert,
  Undo2,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChangeState } from '@/lib/model/change';
import { Badge } from '../ui/badge';
import type { Tone } from '../ui/tone';

const STATES: Record<ChangeState, [string, Tone, LucideIcon]> = {
  previewed: ['Previewed', 'neutral', Eye],
  'rolling-out': ['Rolling out', 'accent', RefreshCw],
  stalled: ['Stalled', 'warn', CirclePause],
  watching: ['Watching', 'accent', Eye],
  cured: ['Cured', 'good', CircleCheck],
  settled: ['Settled', 'good', CircleCheck],
  'worked-around': ['Worked around', 'warn', TriangleAlert],
  'not-cured': ['Not cured', 'bad', CircleX],
  reverted: ['Reverted', 'warn', Undo2],
  superseded: ['Superseded', 'neutral', Replace],
  undone: ['Undone', 'neutral', Undo2],
  failed: ['Failed', 'bad', CircleX],
};

export function StateBadge({ state }: { state: ChangeState }): ReactNode {
  const [text, tone, icon] = STATES[state];
  return (
    <Badge tone={tone} icon={icon}>
      {text}
    </Badge>
  );
}

import {
  CircleCheck,
  CircleHelp,
  CirclePause,
  CircleX,
  Clock,
  Eye,
  OctagonX,
  RefreshCw,
  Replace,
  SkipForward,
  TriangleAlert,
  Undo2,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { BatchState, ItemState } from '@/lib/model/api/batch';
import { Badge } from '../ui/badge';
import type { Tone } from '../ui/tone';

type State = ItemState | BatchState | 'partly-done' | 'not-applied' | 'not-undone';

export const STATE_BADGES: Record<State, [label: string, Tone, LucideIcon]> = {
  previewed: ['Previewed', 'neutral', Eye],
  'rolling-out': ['Rolling out', 'accent', RefreshCw],
  stalled: ['Stalled', 'warn', CirclePause],
  watching: ['Watching', 'accent', Eye],
  cured: ['Cured', 'good', CircleCheck],
  settled: ['Settled', 'good', CircleCheck],
  'worked-around': ['Worked around', 'warn', TriangleAlert],
  inconclusive: ['Inconclusive', 'neutral', CircleHelp],
  'not-cured': ['Not cured', 'bad', CircleX],
  reverted: ['Reverted', 'warn', Undo2],
  superseded: ['Superseded', 'neutral', Replace],
  undone: ['Undone', 'neutral', Undo2],
  failed: ['Failed', 'bad', CircleX],
  waiting: ['Waiting', 'neutral', Clock],
  'not-applied': ['Not applied', 'neutral', CirclePause],
  'not-undone': ['Not undone', 'warn', TriangleAlert],
  skipped: ['Skipped', 'warn', SkipForward],
  running: ['Running', 'accent', RefreshCw],
  halted: ['Halted', 'bad', OctagonX],
  stopped: ['Stopped', 'warn', CirclePause],
  done: ['Done', 'good', CircleCheck],
  'partly-done': ['Partly done', 'warn', TriangleAlert],
  undoing: ['Undoing', 'accent', Undo2],
  'partly-undone': ['Partly undone', 'warn', Undo2],
};

export function StateBadge({ state }: { state: State }): ReactNode {
  const [text, tone, icon] = STATE_BADGES[state];
  return (
    <Badge tone={tone} icon={icon}>
      {text}
    </Badge>
  );
}

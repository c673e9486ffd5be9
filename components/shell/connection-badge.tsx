import { Camera, CircleDot, FileCode, LoaderCircle, Unplug, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SourceStatus } from '@/lib/model/api/status';
import { Badge } from '../ui/badge';
import type { Tone } from '../ui/tone';

type BadgeStyle = [string, Tone, LucideIcon];

const STATES: Record<SourceStatus['state'], BadgeStyle> = {
  connecting: ['Connecting', 'warn', LoaderCircle],
  live: ['Live', 'good', CircleDot],
  stale: ['Stale', 'bad', Unplug],
  snapshot: ['Snapshot', 'neutral', Camera],
};

/** "Live" would read as a cluster. */
const FILES: BadgeStyle = ['Files', 'neutral', FileCode];

/** `connected` says whether the browser can reach Probedeck. */
export function ConnectionBadge({ source, connected }: { source: SourceStatus; connected: boolean }): ReactNode {
  const isEditingFiles = connected && source.kind === 'files' && source.state === 'live';
  const [state, tone, icon] = isEditingFiles ? FILES : STATES[connected ? source.state : 'stale'];
  return (
    <Badge tone={tone} icon={icon}>
      {state}
    </Badge>
  );
}

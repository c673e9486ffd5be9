import { Camera, CircleDot, FileCode, LoaderCircle, Lock, Tag, Unplug, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SourceStatus } from '@/lib/model/status';
import { useStatus } from '../api/queries';
import { Badge } from '../ui/badge';
import type { Tone } from '../ui/tone';

const STATES: Record<SourceStatus['state'], [string, Tone, LucideIcon]> = {
  connecting: ['Connecting', 'warn', LoaderCircle],
  live: ['Live', 'good', CircleDot],
  stale: ['Stale', 'bad', Unplug],
  snapshot: ['Snapshot', 'neutral', Camera],
};

/** "Live" would read as a cluster. */
const FILES: [string, Tone, LucideIcon] = ['Files', 'neutral', FileCode];

/** Which cluster, as whom, and whether the data is live. */
export function SourceSummary({ connected }: { connected: boolean }): ReactNode {
  const status = useStatus().data;
  if (!status) return null;
  const { source, label, readOnly } = status;
  const isEditingFiles = connected && source.kind === 'files' && source.state === 'live';
  const [state, tone, icon] = isEditingFiles ? FILES : STATES[connected ? source.state : 'stale'];
  return (
    <div className="flex min-w-0 flex-wrap items-center gap-x-2 gap-y-1">
      {label && (
        <Badge tone="accent" icon={Tag}>
          {label}
        </Badge>
      )}
      <span
        className="max-w-full truncate sm:max-w-md"
        title={source.user ? `${source.name} as ${source.user}` : source.name}
      >
        <span className="font-medium">{source.name}</span>
        {source.user && <span className="text-muted"> as {source.user}</span>}
      </span>
      {readOnly && <Badge icon={Lock}>Read-only</Badge>}
      <span role="status" aria-label="Connection" className="flex">
        <Badge tone={tone} icon={icon}>
          {state}
        </Badge>
      </span>
    </div>
  );
}

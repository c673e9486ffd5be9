import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { BatchItem } from '@/lib/model/api/batch';
import { formatNamespace } from '@/lib/model/files/location';
import { ProbeDiff } from '../changes/probe-diff';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';

interface PreviewItemProps {
  item: BatchItem;
  /** It must be stable before any other workload is changed. */
  first: boolean;
  /** Null if this is the only workload. */
  onLeaveOut: (() => void) | null;
}

export function PreviewItem({
  item: { target, summary, risks, change },
  first,
  onLeaveOut,
}: PreviewItemProps): ReactNode {
  const [open, setOpen] = useState(!onLeaveOut);
  const { steps = [], warnings = [] } = change ?? {};
  const cautions = new Set([...steps.flatMap(({ takeBack }) => takeBack?.sentence ?? []), ...warnings]);
  for (const { message } of risks) cautions.delete(message);
  return (
    <li aria-label={target.name} className="flex flex-col gap-1 px-4 py-2.5 wrap-anywhere">
      <div className="flex items-start justify-between gap-3">
        <p>
          <span className="mr-1 font-medium">{target.name}</span>{' '}
          <span className="mr-1 text-xs text-muted">
            {target.kind} in {formatNamespace(target)}
          </span>{' '}
          {first && <Badge tone="accent">Changed first</Badge>}
        </p>
        {onLeaveOut && (
          <Button small variant="quiet" icon={X} aria-label={`Exclude ${target.name}`} onClick={onLeaveOut}>
            Exclude
          </Button>
        )}
      </div>
      <p>
        {summary}. <span className="text-muted">{steps[0]?.reach}</span>
      </p>
      {risks.map(({ message }) => (
        <Notice key={message} tone="warn">
          {message}
        </Notice>
      ))}
      {[...cautions].map((message) => (
        <p key={message} className="text-xs text-warn">
          {message}
        </p>
      ))}
      <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="w-fit cursor-pointer py-1 text-xs text-muted hover:text-ink">Diff</summary>
        <div className="grid gap-2 md:grid-cols-[repeat(auto-fit,minmax(20rem,1fr))]">
          {open &&
            steps.map(({ containerId, container, before, after }) => (
              <div key={containerId}>
                <p className="mb-1 text-xs text-muted">Container {container}</p>
                <ProbeDiff label={`Diff of ${container}`} before={before} after={after} />
              </div>
            ))}
        </div>
      </details>
    </li>
  );
}

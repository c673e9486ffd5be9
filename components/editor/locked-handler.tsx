import type { ReactNode } from 'react';
import { describeHandler } from '@/lib/model/probe/describe-probe';
import type { Probe } from '@/lib/model/probe/probe';
import { LockNote } from '../ui/lock-note';

export function LockedHandler({ probe, reason }: { probe: Probe | null; reason: string }): ReactNode {
  return (
    <div className="flex flex-col gap-1">
      <span className="text-xs font-medium text-muted">Handler</span>
      {probe && (
        <code className="line-clamp-3 rounded bg-sunken px-2 py-1 text-xs/5 wrap-anywhere">
          {describeHandler(probe)}
        </code>
      )}
      <LockNote>{reason}</LockNote>
    </div>
  );
}

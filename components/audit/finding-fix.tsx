import { Wrench } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import type { Finding } from '@/lib/model/api/audit';
import { useStatus } from '../api/queries';
import { BulkButton } from '../bulk/bulk-button';
import { Link } from '../context/link';
import { LockNote } from '../ui/lock-note';

interface FindingFixProps {
  finding: Finding;
  containerId: string;
  /** Why the container cannot be changed from here. */
  locked: string | null;
}

/** A preview of the fix where there is a safe one, and otherwise the editor. */
export function FindingFix({
  finding: { rule, probe, fix, inTriage, silenced },
  containerId,
  locked,
}: FindingFixProps): ReactNode {
  const labelId = useId();
  const readOnly = useStatus().data?.readOnly;
  if (silenced !== null) return null;
  if (inTriage && !fix) {
    return (
      <Link href={`/containers/${containerId}`} className="py-1 text-xs link">
        See its verdict first
      </Link>
    );
  }
  if (locked || readOnly) {
    return (
      <>
        {fix && <p className="text-xs">{inTriage ? fix.label : `Fix: ${fix.label}`}</p>}
        {!readOnly && (
          <div className="text-left">
            <LockNote>{locked}</LockNote>
          </div>
        )}
      </>
    );
  }
  if (fix) {
    return (
      <>
        <BulkButton
          small
          icon={Wrench}
          aria-describedby={labelId}
          action={{ type: 'fix', rule }}
          select={async () => [containerId]}
        >
          Preview the fix
        </BulkButton>
        <p id={labelId} className="text-xs wrap-anywhere text-muted">
          {fix.label}
        </p>
      </>
    );
  }
  return (
    probe && (
      <Link href={`/containers/${containerId}?edit=${probe}`} className="py-1 text-xs link">
        Open the {probe} probe in the editor
      </Link>
    )
  );
}

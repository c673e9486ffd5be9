import { Lock, ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '../ui/badge';

/** A string is the reason, shown on hover. Read-only hides Protected, because there are no changes to confirm. */
export function ContextBadges(marks: Record<'readOnly' | 'protected', string | boolean | null>): ReactNode {
  const mark = marks.readOnly || marks.protected;
  if (!mark) return null;
  return (
    <span className="flex" title={mark === true ? undefined : mark}>
      {marks.readOnly ? (
        <Badge icon={Lock}>Read-only</Badge>
      ) : (
        <Badge tone="warn" icon={ShieldAlert}>
          Protected
        </Badge>
      )}
    </span>
  );
}

import { Lock, ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '../ui/badge';

/** A mark that is given as its reason shows that on hover. Where nothing can be written, nothing asks first. */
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

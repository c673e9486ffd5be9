import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';

/** Says why something beside it cannot be changed. */
export function LockNote({ id, children }: { id?: string; children: ReactNode }): ReactNode {
  return (
    <p id={id} className="flex gap-1.5 text-xs text-muted">
      <Lock aria-hidden className="mt-0.5 size-3 shrink-0" />
      <span className="min-w-0">{children}</span>
    </p>
  );
}

import { Activity, BellOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Finding } from '@/lib/model/api/audit';
import { SeverityBadge } from './severity-badge';

interface FindingItemProps {
  finding: Omit<Finding, 'fix'>;
  /** The finding's subject, if the page does not already show it. */
  heading?: ReactNode;
  /** Beside the rule's id. */
  where?: string;
  /** The button or link that fixes it. */
  children: ReactNode;
}

export function FindingItem({ finding, heading, where, children }: FindingItemProps): ReactNode {
  const { rule, severity, message, evidence, silenced } = finding;
  return (
    <li className="grid items-start gap-x-4 gap-y-1.5 px-4 py-3 md:grid-cols-[5rem_minmax(0,1fr)_17rem]">
      <div>
        <SeverityBadge severity={severity} />
      </div>
      <div className="flex flex-col gap-0.5 wrap-anywhere">
        {heading && <p>{heading}</p>}
        <p>{message}</p>
        {evidence && (
          <p className="flex gap-1.5 text-warn">
            <Activity aria-label="Observed" className="mt-0.5 size-4 shrink-0" /> {evidence}
          </p>
        )}
        {silenced !== null && (
          <p className="flex gap-1.5 text-muted">
            <BellOff aria-hidden className="mt-0.5 size-4 shrink-0" /> Silenced: {silenced}
          </p>
        )}
        <p className="text-xs text-muted">
          <code>{rule}</code>
          {where && ` · ${where}`}
        </p>
      </div>
      <div className="flex min-w-0 flex-col items-start gap-1 md:items-end md:text-right">{children}</div>
    </li>
  );
}

import { Check, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FindingDiff } from '@/lib/model/api/change';
import { SeverityBadge } from '../audit/severity-badge';

/** The audit findings that an edit would add or clear. */
export function FindingChanges({ shift: { added, cleared } }: { shift: FindingDiff }): ReactNode {
  const lines = [
    ...added.map((finding) => ({ finding, verb: 'Adds', Icon: Plus, colour: 'text-warn' })),
    ...cleared.map((finding) => ({ finding, verb: 'Clears', Icon: Check, colour: 'text-good' })),
  ];
  if (lines.length === 0) return null;
  return (
    <ul aria-label="Audit findings" className="divide-y rounded-md border">
      {lines.map(({ finding: { rule, severity, message }, verb, Icon, colour }) => (
        <li key={`${verb} ${message}`} className="flex flex-col gap-1 px-3 py-2">
          <p className="flex flex-wrap items-center gap-x-2">
            <span className={`flex items-center gap-1 font-medium ${colour}`}>
              <Icon aria-hidden className="size-4" /> {verb}
            </span>{' '}
            <code className="text-xs">{rule}</code> <SeverityBadge severity={severity} />
          </p>
          <p className="wrap-anywhere text-muted">{message}</p>
        </li>
      ))}
    </ul>
  );
}

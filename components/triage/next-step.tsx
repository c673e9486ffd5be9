import type { ReactNode } from 'react';
import { isInProgress } from '@/lib/model/api/change';
import type { Container } from '@/lib/model/api/container';
import { ActionButton } from '../changes/action-button';
import { UnblockButton } from '../changes/change-buttons';
import { StateBadge } from '../changes/state-badge';
import { Link } from '../context/link';
import { useRecentChanges } from './use-recent-changes';

/** Shows a button for each action, or else the advice. While a change is in progress, shows its state instead. */
export function NextStep({ container }: { container: Container }): ReactNode {
  const change = useRecentChanges().find(({ steps }) => steps.some(({ containerId }) => containerId === container.id));
  const { actions = [], advice, confidence } = container.verdict ?? {};
  const offered = actions.length > 0;
  const waiting = change && isInProgress(change) && !offered;
  return (
    <div className="flex min-w-0 flex-col items-start gap-1.5 text-xs text-muted md:max-lg:col-start-2">
      {change && (waiting || change.state === 'not-cured') && (
        <p>
          <StateBadge state={change.state} /> {change.summary}
        </p>
      )}
      {offered && advice && confidence === 'possible' && (
        <p>
          <Link href={`/containers/${container.id}`} className="link">
            {advice}
          </Link>
        </p>
      )}
      <div className="flex max-w-full flex-col gap-3 text-sm text-ink empty:hidden">
        {actions.map((action, index) => (
          <ActionButton key={action.kind} container={container} action={action} optional={index > 0} />
        ))}
        {waiting && change.unblock && <UnblockButton change={change} step={change.unblock} />}
      </div>
      {!offered && <p>{waiting ? change.detail : advice}</p>}
    </div>
  );
}

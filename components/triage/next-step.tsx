import type { ReactNode } from 'react';
import { isInProgress } from '@/lib/model/api/change';
import type { Container } from '@/lib/model/api/container';
import { UnblockButton } from '../changes/change-buttons';
import { RemedyButton } from '../changes/remedy-button';
import { StateBadge } from '../changes/state-badge';
import { Link } from '../context/link';
import { useRecentChanges } from './use-recent-changes';

/** Shows the remedy button, or else the advice. While a change is in progress, shows its state instead. */
export function NextStep({ container }: { container: Container }): ReactNode {
  const change = useRecentChanges().find(({ steps }) => steps.some(({ containerId }) => containerId === container.id));
  const { remedy, advice, confidence } = container.verdict ?? {};
  const waiting = change && isInProgress(change) && !remedy;
  return (
    <div className="flex min-w-0 flex-col items-start gap-1.5 text-xs text-muted md:max-lg:col-start-2">
      {change && (waiting || change.state === 'not-cured') && (
        <p>
          <StateBadge state={change.state} /> {change.summary}
        </p>
      )}
      {remedy && advice && confidence === 'possible' && (
        <p>
          <Link href={`/containers/${container.id}`} className="link">
            {advice}
          </Link>
        </p>
      )}
      <div className="max-w-full text-sm text-ink empty:hidden">
        {remedy && <RemedyButton container={container} remedy={remedy} />}
        {waiting && change.unblock && <UnblockButton change={change} step={change.unblock} />}
      </div>
      {!remedy && <p>{waiting ? change.detail : advice}</p>}
    </div>
  );
}

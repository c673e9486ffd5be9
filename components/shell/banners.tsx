import { DatabaseZap, EyeOff, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { isProbedeckError } from '@/lib/model/api/errors';
import { countOf } from '@/lib/model/text/format';
import type { Gap } from '@/lib/model/api/status';
import { Ago } from '../api/clock';
import { useStatus } from '../api/queries';
import { usePermissionsError } from '../api/use-permissions-error';
import { Notice } from '../ui/notice';
import { FirstSync } from './first-sync';
import { SessionEnded } from './session-ended';

const GAPS_IN_VIEW = 3;

function Outage({ children }: { children: ReactNode }): ReactNode {
  return (
    <Notice banner role="alert" tone="bad" icon={Unplug}>
      {children}
    </Notice>
  );
}

function Gaps({ gaps }: { gaps: Gap[] }): ReactNode {
  const lines = gaps.map(({ message }, index) => <p key={index}>{message}</p>);
  return (
    <Notice banner role="status" tone="warn" icon={EyeOff}>
      {lines.slice(0, GAPS_IN_VIEW)}
      {gaps.length > GAPS_IN_VIEW && (
        <details className="max-h-40 overflow-y-auto">
          <summary className="cursor-pointer">{countOf(gaps.length - GAPS_IN_VIEW, 'more warning')}</summary>
          {lines.slice(GAPS_IN_VIEW)}
        </details>
      )}
    </Notice>
  );
}

/** Warns when the screen is incomplete or out of date. */
export function Banners({ connected, signedIn }: { connected: boolean; signedIn: boolean }): ReactNode {
  const { data, error } = useStatus();
  const permissionsError = usePermissionsError();
  if (signedIn && isProbedeckError(error, 'unauthenticated')) return <SessionEnded />;
  // The screen itself says so, and the stream is refused for the same reason.
  if (permissionsError) return null;
  if (!connected) {
    return (
      <Outage>
        <strong>This page is out of date.</strong>{' '}
        {isProbedeckError(error, 'unauthenticated')
          ? 'Probedeck was restarted. Open the new address that it printed.'
          : 'Probedeck is not responding. Check that it is still running.'}
      </Outage>
    );
  }
  if (!data) return null;
  const { problem, staleSince, synced, progress, gaps } = data.source;
  return (
    <>
      {problem && (
        <Outage>
          {staleSince && (
            <strong>
              This page is out of date. Last updated <Ago time={staleSince} />.{' '}
            </strong>
          )}
          {problem} Probedeck keeps retrying.
        </Outage>
      )}
      {!synced && !problem && <FirstSync progress={progress} />}
      {data.storage.problem && (
        <Notice banner role="alert" tone="bad" icon={DatabaseZap}>
          {data.storage.problem}
        </Notice>
      )}
      {gaps.length > 0 && <Gaps gaps={gaps} />}
      {data.metrics?.problem && !problem && (
        <Notice banner role="status" tone="warn">
          {data.metrics.problem} Until this is fixed, verdicts do not use metrics.
        </Notice>
      )}
    </>
  );
}

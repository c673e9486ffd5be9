import { Lock, Route } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChangeAccess, ContainerDetail } from '@/lib/model/api/container';
import { ANY_PROBE } from '@/lib/model/kubernetes/destination';
import { RevertNotice } from '../changes/revert-notice';
import { Notice } from '../ui/notice';

interface ProbeOriginProps {
  container: ContainerDetail;
  access: ChangeAccess | undefined;
  /** For the element that says why the probes cannot be changed. */
  reasonId: string;
}

/** Where the probes come from, where a change goes, and who else writes there. */
export function ProbeOrigin({
  container: { probeOwner, probePath, locked },
  access,
  reasonId,
}: ProbeOriginProps): ReactNode {
  return (
    <>
      {probeOwner && !locked && (
        <Notice tone="accent" icon={Route}>
          <strong>
            {probeOwner.kind} {probeOwner.name}
          </strong>{' '}
          defines these probes, so changes are written there, at{' '}
          <code className="text-xs">{probePath?.replaceAll(ANY_PROBE, '*')}</code>.
        </Notice>
      )}
      {access?.allowed === false && (
        <Notice tone="neutral" icon={Lock}>
          <span id={reasonId}>{access.reason}</span>
          {probeOwner && locked && ' You can edit here to get a snippet, then apply it yourself.'}
        </Notice>
      )}
      {access?.takeBack && <RevertNotice takeBack={access.takeBack} />}
    </>
  );
}

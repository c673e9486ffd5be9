import type { ReactNode } from 'react';
import { isInProgress } from '@/lib/model/api/change';
import type { Tuning } from '@/lib/model/api/tuning';
import { StateBadge } from '../changes/state-badge';
import { Link } from '../context/link';
import { useRecentChanges } from '../triage/use-recent-changes';
import { ContainerMeasurement } from './container-measurement';
import { NextStepText } from './next-step-text';
import { Recommendation } from './recommendation';

export function NextStep({ tuning }: { tuning: Tuning }): ReactNode {
  const { containerId, inTriage, recommended, nextStep, risk, hasPods } = tuning;
  const change = useRecentChanges().find(({ steps }) => steps.some((step) => step.containerId === containerId));
  if (inTriage) {
    return (
      <Link href={`/containers/${containerId}`} className="font-medium link">
        See its verdict
      </Link>
    );
  }
  const changing = change && isInProgress(change);
  return (
    <>
      {change && (changing || !recommended) && (
        <p className="text-xs text-muted">
          <StateBadge state={change.state} /> {change.summary}
        </p>
      )}
      {recommended && <Recommendation tuning={tuning} recommended={recommended} />}
      <ContainerMeasurement id={containerId} offered={hasPods && risk === 'unknown' && !changing} />
      {nextStep && !changing && <NextStepText text={nextStep} />}
    </>
  );
}

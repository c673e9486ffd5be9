import type { ReactNode } from 'react';
import type { ListedContainer } from '@/lib/model/api/container';
import { EndingText } from './ending-text';
import { NextStep } from './next-step';
import { RolloutWarning } from './rollout-warning';
import { TroubleRow } from './trouble-row';
import { VerdictText } from './verdict-text';

export function TroubleItem({ container }: { container: ListedContainer }): ReactNode {
  const { trouble, verdict, lastTermination } = container;
  return (
    <TroubleRow container={container}>
      {verdict && (
        <VerdictText verdict={verdict}>
          <RolloutWarning container={container} />
          {trouble === 'restarting' && !verdict.recovered && lastTermination && (
            <p className="text-xs text-muted">
              <EndingText termination={lastTermination} />
            </p>
          )}
        </VerdictText>
      )}
      <NextStep container={container} />
    </TroubleRow>
  );
}

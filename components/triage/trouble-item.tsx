import type { ReactNode } from 'react';
import type { ListedContainer } from '@/lib/model/container';
import { listOf, truncate } from '@/lib/model/format';
import { EndingText } from './ending-text';
import { NextStep } from './next-step';
import { TroubleRow } from './trouble-row';
import { VerdictText } from './verdict-text';

export function TroubleItem({ container }: { container: ListedContainer }): ReactNode {
  const { trouble, verdict, lastTermination } = container;
  return (
    <TroubleRow container={container}>
      {verdict && (
        <VerdictText verdict={verdict}>
          {verdict.rollout && (
            <p className="text-warn">
              It began with a rollout ({truncate(listOf(verdict.rollout.changes), 160)}): consider going back first.
            </p>
          )}
          {trouble === 'restarting' && lastTermination && (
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

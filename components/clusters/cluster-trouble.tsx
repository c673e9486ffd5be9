import type { ReactNode } from 'react';
import type { ListedContainer } from '@/lib/model/api/container';
import { Link } from '../context/link';
import { RolloutWarning } from '../triage/rollout-warning';
import { TroubleRow } from '../triage/trouble-row';
import { VerdictText } from '../triage/verdict-text';

/** It has no button: a change is made on its own cluster's page, under a header that names that cluster. */
export function ClusterTrouble({ context, container }: { context: string; container: ListedContainer }): ReactNode {
  const { id, verdict } = container;
  const action = verdict?.actions[0];
  return (
    <TroubleRow container={container} context={context}>
      {verdict && (
        <VerdictText verdict={verdict}>
          <RolloutWarning container={container} context={context} />
        </VerdictText>
      )}
      <div className="flex min-w-0 flex-col items-start gap-1 text-xs wrap-anywhere text-muted md:max-lg:col-start-2">
        {action && (
          <Link href={`/containers/${id}`} context={context} className="text-sm link">
            See the fix in {context}
          </Link>
        )}
        <p>{action?.label ?? verdict?.advice}</p>
      </div>
    </TroubleRow>
  );
}

import type { ReactNode } from 'react';
import type { Recommendation as Recommended, Tuning } from '@/lib/model/api/tuning';
import { remedyAction } from '@/lib/model/api/verdict';
import { ActionButton } from '../changes/action-button';
import { ExportButton } from '../export/export-button';

export function Recommendation({ tuning, recommended }: { tuning: Tuning; recommended: Recommended }): ReactNode {
  const { containerId, revision, workload, namespace, risk, locked } = tuning;
  const container = { ...tuning, id: containerId, verdict: null };
  const { caution, ...remedy } = recommended;
  return (
    <>
      <ActionButton
        container={container}
        action={remedyAction(container, remedy)}
        optional={risk !== 'tight'}
        caution={caution}
      />
      {!locked && (
        <ExportButton
          small
          variant="quiet"
          className="-ml-2"
          subject={{
            path: 'changes',
            body: { containerId, baseRevision: revision, probes: remedy.probes },
            description: `${workload.kind} ${workload.name} in ${namespace}: ${remedy.label}`,
          }}
        />
      )}
    </>
  );
}

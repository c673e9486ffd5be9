import type { ReactNode } from 'react';
import type { ContainerDetail } from '@/lib/model/api/container';
import { sameJson } from '@/lib/model/collections/json';
import { useAccess } from '../api/queries';
import { useContainerTuning } from '../api/tuning-queries';
import { FindingItem } from '../audit/finding-item';
import { FindingFix } from '../audit/finding-fix';
import { Section } from '../ui/section';

export function Findings({ container }: { container: ContainerDetail }): ReactNode {
  const { id, findings } = container;
  const access = useAccess(container);
  const locked = access?.allowed === false ? access.reason : container.locked;
  const tuning = useContainerTuning(id, { enabled: container.pods.total > 0 }).data?.tuning;
  const recommended = tuning?.inTriage ? null : tuning?.recommended;
  if (findings.length === 0) return null;
  return (
    <Section title="Audit" aside={container.verdict && 'Follow the verdict above first'}>
      <ul className="divide-y card">
        {findings.map((finding) => {
          const isAbove = recommended && sameJson(finding.fix?.probes, recommended.probes);
          const evidence = finding.evidence === tuning?.summary ? null : finding.evidence;
          return (
            <FindingItem key={`${finding.rule} ${finding.probe}`} finding={{ ...finding, evidence }}>
              {isAbove ? (
                <p className="text-xs text-muted">Its fix is the recommendation above.</p>
              ) : (
                !finding.inTriage && <FindingFix finding={finding} containerId={id} locked={locked} />
              )}
            </FindingItem>
          );
        })}
      </ul>
    </Section>
  );
}

import type { ReactNode } from 'react';
import type { ContainerDetail } from '@/lib/model/api/container';
import { useAccess } from '../api/queries';
import { FindingItem } from '../audit/finding-item';
import { FindingFix } from '../audit/finding-fix';
import { Section } from '../ui/section';

export function Findings({ container }: { container: ContainerDetail }): ReactNode {
  const { id, findings } = container;
  const access = useAccess(container);
  const locked = access?.allowed === false ? access.reason : container.locked;
  if (findings.length === 0) return null;
  return (
    <Section title="Audit" aside={container.verdict && "Only the verdict's fix is offered for now"}>
      <ul className="divide-y card">
        {findings.map((finding) => (
          <FindingItem key={`${finding.rule} ${finding.probe}`} finding={finding}>
            <FindingFix finding={finding} containerId={id} locked={locked} besideVerdict />
          </FindingItem>
        ))}
      </ul>
    </Section>
  );
}

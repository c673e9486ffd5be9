import { Lock } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { useId, type ReactNode } from 'react';
import type { ContainerDetail } from '@/lib/model/container';
import { PROBE_TYPES } from '@/lib/model/probe';
import { useAccess } from '../api/queries';
import { ProbeEditor } from '../editor/probe-editor';
import { Notice } from '../ui/notice';
import { Section } from '../ui/section';
import { ProbeCard } from './probe-card';

export function Probes({ container }: { container: ContainerDetail }): ReactNode {
  const reasonId = useId();
  const [editing, setEditing] = useQueryState('edit', parseAsStringLiteral(PROBE_TYPES));
  const access = useAccess(container);
  const reason = access?.allowed === false ? access.reason : null;
  return (
    <Section title="Probes">
      {reason && (
        <Notice tone="neutral" icon={Lock}>
          <span id={reasonId}>{reason}</span>
        </Notice>
      )}
      <div className="grid gap-3 lg:grid-cols-3">
        {PROBE_TYPES.map((type) => (
          <ProbeCard
            key={type}
            container={container}
            type={type}
            canEdit={access?.allowed === true}
            reasonId={reason ? reasonId : undefined}
            onEdit={() => setEditing(type)}
          />
        ))}
      </div>
      {editing && access?.allowed && (
        <ProbeEditor key={editing} container={container} type={editing} onClose={() => setEditing(null)} />
      )}
    </Section>
  );
}

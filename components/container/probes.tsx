import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { useId, type ReactNode } from 'react';
import type { ContainerDetail } from '@/lib/model/api/container';
import { PROBE_TYPES, type ProbeType } from '@/lib/model/probe/probe';
import { useAccess, useDirectAccess, useStatus } from '../api/queries';
import type { EditMode } from '../editor/edit-mode';
import { ProbeEditor } from '../editor/probe-editor';
import { Section } from '../ui/section';
import { ProbeCard } from './probe-card';
import { ProbeOrigin } from './probe-origin';

export function Probes({ container }: { container: ContainerDetail }): ReactNode {
  const reasonId = useId();
  const [editing, setEditing] = useQueryState('edit', parseAsStringLiteral(PROBE_TYPES));
  const access = useAccess(container);
  const direct = useDirectAccess(container);
  const snippet = useStatus().data?.readOnly === null && container.locked !== null && container.probeOwner !== null;

  const modesFor = (type: ProbeType): EditMode[] => {
    const offered = { owner: access?.allowed === true, snippet, direct };
    // The default mode depends on access to the owner, so wait until that is known.
    if (!access || container.limits[type]?.all) return [];
    return (['owner', 'snippet', 'direct'] as const).filter((mode) => offered[mode]);
  };
  const [firstMode, ...otherModes] = editing ? modesFor(editing) : [];

  return (
    <Section title="Probes">
      <ProbeOrigin container={container} access={access} reasonId={reasonId} />
      <div className="grid gap-3 lg:grid-cols-3">
        {PROBE_TYPES.map((type) => (
          <ProbeCard
            key={type}
            container={container}
            type={type}
            canEdit={modesFor(type).length > 0}
            reasonId={access?.allowed === false ? reasonId : undefined}
            onEdit={() => setEditing(type)}
          />
        ))}
      </div>
      {editing && firstMode && (
        <ProbeEditor
          key={editing}
          container={container}
          type={editing}
          modes={[firstMode, ...otherModes]}
          onClose={() => setEditing(null)}
        />
      )}
    </Section>
  );
}

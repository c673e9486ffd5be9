import type { ReactNode } from 'react';
import type { ContainerDetail } from '@/lib/model/api/container';
import { Segmented } from '../ui/segmented';

/** Where an edit goes: to the probe's owner, directly to an operator's workload, or into a snippet. */
export type EditMode = 'owner' | 'direct' | 'snippet';

interface ModeChoiceProps {
  container: ContainerDetail;
  modes: EditMode[];
  value: EditMode;
  onChange(mode: EditMode): void;
}

export function ModeChoice({
  container: { probeOwner, workload },
  modes,
  value,
  onChange,
}: ModeChoiceProps): ReactNode {
  if (!probeOwner || (modes.length === 1 && value !== 'direct')) return null;
  const labelOf = (mode: EditMode): string => (mode === 'direct' ? `${workload.kind} (temporary)` : probeOwner.kind);
  return (
    <Segmented
      label="Write to"
      value={value}
      options={modes.map((mode) => [mode, labelOf(mode)])}
      onChange={onChange}
    />
  );
}

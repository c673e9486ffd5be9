import type { ReactNode } from 'react';
import type { ContainerDetail } from '@/lib/model/api/container';
import { pickProbes, type Probe, type ProbeType } from '@/lib/model/probe/probe';
import { changedTypes } from '@/lib/model/probe/probe-edit';
import { ProbeDiff } from '../changes/probe-diff';
import { Conflict } from './conflict';
import { withBasePlaceholders, rebase } from './merge/rebase';

interface ProbeConflictProps {
  type: ProbeType;
  base: ContainerDetail;
  mine: Probe | null;
  theirs: ContainerDetail;
  onMerged(probe: Probe | null): void;
}

export function ProbeConflict({ type, base, mine, theirs, onMerged }: ProbeConflictProps): ReactNode {
  const after = withBasePlaceholders(base, theirs);
  const types = changedTypes(base.probes, after);
  return (
    <Conflict
      key={theirs.revision}
      subject="this container's probes"
      merge={(ask) => rebase(type, base, mine, theirs, ask)}
      onMerged={onMerged}
    >
      {types.length > 0 ? (
        <ProbeDiff label="Their change" before={pickProbes(base.probes, types)} after={pickProbes(after, types)} />
      ) : (
        <p>They recreated the workload with the same probes.</p>
      )}
    </Conflict>
  );
}

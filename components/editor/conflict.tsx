import type { ReactNode } from 'react';
import { pickProbes, type Probes } from '@/lib/model/probe';
import { changedTypes } from '@/lib/model/probe-edit';
import { ProbeDiff } from '../changes/probe-diff';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';

export function Conflict({ mine, theirs, onRebase }: { mine: Probes; theirs: Probes; onRebase(): void }): ReactNode {
  const types = changedTypes(mine, theirs);
  return (
    <>
      <Notice role="alert" tone="warn">
        <strong>Conflict.</strong> Someone changed this container&apos;s probes while you were editing. Nothing of yours
        has been applied.{' '}
        {types.length > 0 ? 'Their change:' : 'They changed a masked value, or created the workload anew.'}
      </Notice>
      {types.length > 0 && (
        <ProbeDiff label="Their change" before={pickProbes(mine, types)} after={pickProbes(theirs, types)} />
      )}
      <Button className="self-start" onClick={onRebase}>
        Put my edit on top of theirs
      </Button>
    </>
  );
}

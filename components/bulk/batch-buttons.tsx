import { useMutation } from '@tanstack/react-query';
import { Pause, Play, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { countWhere, isInPlace, type BatchSummary } from '@/lib/model/api/batch';
import { useBatchAccess, useStatus } from '../api/queries';
import { useChangeCommands } from '../changes/change-commands';
import { ExportButton } from '../export/export-button';
import { Button, type ButtonProps } from '../ui/button';
import { LockNote } from '../ui/lock-note';

type Verb = 'stop' | 'resume' | 'undo';

export function BatchButtons({ batch }: { batch: BatchSummary }): ReactNode {
  const { state, counts } = batch;
  const inPlace = countWhere(counts, isInPlace) > 0;
  const { readOnly, source } = useStatus().data ?? {};
  const access = useBatchAccess(batch.id);
  const refusal = access?.allowed === false ? access.reason : null;
  const { controlBatch } = useChangeCommands();
  const { mutate, isPending, variables } = useMutation({ mutationFn: (verb: Verb) => controlBatch(batch, verb) });
  const propsFor = (verb: Verb): ButtonProps => ({
    title: (verb === 'stop' ? readOnly : refusal) ?? undefined,
    // Stopping a batch needs fewer permissions than starting one.
    disabled: readOnly !== null || isPending || (verb !== 'stop' && refusal !== null),
    busy: isPending && variables === verb,
    // The second click of a double click would land on the button that has taken this one's place.
    onClick: ({ detail }) => detail <= 1 && mutate(verb),
  });
  const canResume = state === 'halted' || state === 'stopped';
  const canUndo = state !== 'undoing' && inPlace;
  return (
    <div className="flex flex-wrap items-center gap-2">
      {refusal && !readOnly && (canResume || canUndo) && (
        <div className="max-w-sm">
          <LockNote>{refusal}</LockNote>
        </div>
      )}
      {source?.kind !== 'files' && state !== 'halted' && (inPlace || counts.reverted) && (
        <ExportButton subject={{ path: `batches/${batch.id}`, git: { batch: batch.id }, description: batch.title }} />
      )}
      {state === 'running' && (
        <Button icon={Pause} {...propsFor('stop')}>
          Stop
        </Button>
      )}
      {canResume && (
        <Button icon={Play} {...propsFor('resume')}>
          Resume
        </Button>
      )}
      {canUndo && (
        <Button variant={state === 'halted' ? 'primary' : 'plain'} icon={Undo2} {...propsFor('undo')}>
          Undo the batch
        </Button>
      )}
    </div>
  );
}

import { useMutation } from '@tanstack/react-query';
import { Pause, Play, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { countWhere, isInPlace, type BatchSummary } from '@/lib/model/batch';
import { useStatus } from '../api/queries';
import { useChangeActions } from '../changes/change-actions';
import { ExportButton } from '../export/export-button';
import { Button, type ButtonProps } from '../ui/button';

type Verb = 'stop' | 'resume' | 'undo';

export function BatchButtons({ batch }: { batch: BatchSummary }): ReactNode {
  const { state, counts } = batch;
  const inPlace = countWhere(counts, isInPlace) > 0;
  const readOnly = useStatus().data?.readOnly;
  const { steer } = useChangeActions();
  const { mutate, isPending, variables } = useMutation({ mutationFn: (verb: Verb) => steer(batch, verb) });
  const propsFor = (verb: Verb): ButtonProps => ({
    title: readOnly ?? undefined,
    disabled: readOnly !== null || isPending,
    busy: isPending && variables === verb,
    // The second click of a double click would land on the button that has taken this one's place.
    onClick: ({ detail }) => detail <= 1 && mutate(verb),
  });
  return (
    <div className="flex flex-wrap gap-2">
      {(inPlace || counts.reverted) && (
        <ExportButton subject={{ path: `batches/${batch.id}`, description: batch.title }} />
      )}
      {state === 'running' && (
        <Button icon={Pause} {...propsFor('stop')}>
          Stop
        </Button>
      )}
      {(state === 'halted' || state === 'stopped') && (
        <Button icon={Play} {...propsFor('resume')}>
          Go on
        </Button>
      )}
      {state !== 'undoing' && inPlace && (
        <Button variant={state === 'halted' ? 'primary' : 'plain'} icon={Undo2} {...propsFor('undo')}>
          Undo the batch
        </Button>
      )}
    </div>
  );
}

import { useMutation, useQueryClient } from '@tanstack/react-query';
import { Square, Timer } from 'lucide-react';
import dynamic from 'next/dynamic';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { isProbedeckError } from '@/lib/model/api/errors';
import { ATTEMPTS_PER_CALL, MAX_CONTAINERS_MEASURED } from '@/lib/model/api/measurement';
import { countOf } from '@/lib/model/text/format';
import { post } from '../api/client';
import { useStatus } from '../api/queries';
import { Button } from '../ui/button';

const ConfirmDialog = dynamic(() => import('../changes/confirm-dialog'));

export function MeasureButton({ ids: all, onStarted }: { ids: string[]; onStarted?(): void }): ReactNode {
  const client = useQueryClient();
  const ids = all.slice(0, MAX_CONTAINERS_MEASURED);
  const source = useStatus().data?.source;
  const { mutate, reset, isPending, error } = useMutation({
    mutationFn: (confirm: boolean) => post('measurements', { containerIds: ids, confirm }),
    onSuccess: () => client.invalidateQueries({ queryKey: ['tests'] }).then(onStarted),
    onError: (failure) =>
      isProbedeckError(failure, 'confirmation-required') ||
      toast.error('Could not start measuring', { description: failure.message }),
  });
  if (source?.kind !== 'cluster') return null;
  return (
    <>
      <Button
        icon={Timer}
        title={`Calls each probe ${ATTEMPTS_PER_CALL} times, at a gentle rate, and times the responses.`}
        busy={isPending}
        onClick={({ detail }) => detail <= 1 && mutate(false)}
      >
        Measure{ids.length < all.length && ` the first ${ids.length}`}
      </Button>
      {isProbedeckError(error, 'confirmation-required') && (
        <ConfirmDialog
          title="Measure these probes?"
          confirmLabel="Measure"
          subject={countOf(ids.length, 'container')}
          risks={error.details.risks ?? []}
          answer={(confirmed) => (confirmed ? mutate(true) : reset())}
        />
      )}
    </>
  );
}

export function StopButton({ measurementId }: { measurementId: string }): ReactNode {
  const client = useQueryClient();
  const { mutate, isPending } = useMutation({
    mutationFn: () => post(`measurements/${measurementId}/stop`, {}),
    onSuccess: () => client.invalidateQueries({ queryKey: ['tests'] }),
    onError: ({ message }) => toast.error('Could not stop measuring', { description: message }),
  });
  return (
    <Button small icon={Square} busy={isPending} onClick={({ detail }) => detail <= 1 && mutate()}>
      Stop
    </Button>
  );
}

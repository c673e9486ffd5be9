import { useMutation } from '@tanstack/react-query';
import clsx from 'clsx';
import { Bandage, Lock, Wrench } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { toast } from 'sonner';
import type { Container } from '@/lib/model/api/container';
import type { Remedy } from '@/lib/model/api/verdict';
import { useAccess } from '../api/queries';
import { Button } from '../ui/button';
import { useChangeCommands } from './change-commands';

interface RemedyButtonProps {
  container: Container;
  remedy: Remedy;
  /** For a table row. */
  compact?: boolean;
  /** The container is healthy without it. */
  optional?: boolean;
}

/** Applies a remedy in one click. The note beside it gives the effect, or the reason why the button is disabled. */
export function RemedyButton({ container, remedy, compact, optional }: RemedyButtonProps): ReactNode {
  const noteId = useId();
  const access = useAccess(container);
  const { apply } = useChangeCommands();
  const { mutate, isPending } = useMutation({
    mutationFn: () => apply(container, remedy.probes),
    onError: ({ message }) =>
      toast.error(`Could not apply the change to ${container.workload.name}`, {
        description: message,
        duration: Infinity,
      }),
  });
  const refused = access?.allowed === false;
  const { probeOwner, verdict } = container;
  const uncertain = verdict?.confidence === 'possible';
  const where = probeOwner ? ` The change is written to ${probeOwner.kind} ${probeOwner.name}.` : '';
  const takeBack = refused ? undefined : access?.takeBack;
  const note = refused ? access.reason : remedy.effect + where;
  if (verdict?.provisional) return <p className="text-xs text-muted">Reading the container log…</p>;
  return (
    <div className={clsx('flex min-w-0 flex-col items-start', compact ? 'gap-0.5' : 'gap-1.5')}>
      <Button
        variant={refused || optional || uncertain || remedy.workaround ? 'plain' : 'primary'}
        small={compact}
        icon={refused ? Lock : remedy.workaround ? Bandage : Wrench}
        className="max-w-full"
        busy={isPending}
        disabled={!access?.allowed}
        aria-describedby={noteId}
        // The second click of a double click could land on the row that has taken this one's place.
        onClick={({ detail }) => detail <= 1 && mutate()}
      >
        <span className="truncate">{remedy.label}</span>
      </Button>
      <div
        id={noteId}
        title={compact ? [takeBack?.sentence, note].filter(Boolean).join(' ') : undefined}
        className={clsx('max-w-full text-muted', compact ? 'text-2xs *:truncate' : 'space-y-1 text-xs')}
      >
        {!(compact && takeBack) && <p>{note}</p>}
        {takeBack && <p className="text-warn">{takeBack.sentence}</p>}
      </div>
    </div>
  );
}

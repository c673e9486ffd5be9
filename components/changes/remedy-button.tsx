import { useMutation } from '@tanstack/react-query';
import clsx from 'clsx';
import { Bandage, Lock, Wrench } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { toast } from 'sonner';
import type { Container } from '@/lib/model/container';
import type { Remedy } from '@/lib/model/verdict';
import { useAccess } from '../api/queries';
import { Button } from '../ui/button';
import { useChangeActions } from './change-actions';

interface RemedyButtonProps {
  container: Container;
  remedy: Remedy;
  /** For a table row. */
  compact?: boolean;
  /** Nothing is broken without it. */
  optional?: boolean;
}

/** One click, with its values on the button and its effect, or the reason why it is off, beside it. */
export function RemedyButton({ container, remedy, compact, optional }: RemedyButtonProps): ReactNode {
  const noteId = useId();
  const access = useAccess(container);
  const { apply } = useChangeActions();
  const { mutate, isPending } = useMutation({
    mutationFn: () => apply(container, remedy.probes),
    onError: ({ message }) =>
      toast.error(`Not applied to ${container.workload.name}`, { description: message, duration: Infinity }),
  });
  const refused = access?.allowed === false;
  const note = refused ? access.reason : remedy.effect;
  return (
    <div className={clsx('flex min-w-0 flex-col items-start', compact ? 'gap-0.5' : 'gap-1.5')}>
      <Button
        variant={refused || optional || remedy.workaround ? 'plain' : 'primary'}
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
      <p
        id={noteId}
        title={compact ? note : undefined}
        className={clsx('max-w-full text-muted', compact ? 'truncate text-2xs' : 'text-xs')}
      >
        {note}
      </p>
    </div>
  );
}

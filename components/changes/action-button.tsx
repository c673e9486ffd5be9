import { useMutation } from '@tanstack/react-query';
import clsx from 'clsx';
import { Bandage, Gauge, History, Lock, Wrench } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { toast } from 'sonner';
import type { Container } from '@/lib/model/api/container';
import { isProbedeckError } from '@/lib/model/api/errors';
import type { Action } from '@/lib/model/api/verdict';
import { useAccess, useStatus } from '../api/queries';
import { Button } from '../ui/button';
import { useChangeCommands, type EditedContainer } from './change-commands';

const ICONS = { probes: Wrench, resources: Gauge, rollback: History };

interface ActionButtonProps {
  container: EditedContainer & Pick<Container, 'locked' | 'verdict'>;
  action: Action;
  /** For a table row. */
  compact?: boolean;
  /** The container is healthy without it, or another action is better. */
  optional?: boolean;
  /** Said beside the button, before the server asks about it. */
  caution?: string | null;
}

/** Takes an action in one click, unless the server asks first. The note beside it gives the effect, or the reason why the button is disabled. */
export function ActionButton({ container, action, compact, optional, caution }: ActionButtonProps): ReactNode {
  const noteId = useId();
  const access = useAccess(container, action.kind);
  const readOnly = useStatus().data?.readOnly;
  const { apply } = useChangeCommands();
  const { mutate, isPending } = useMutation({
    mutationFn: (request: Action['request']) => apply(container, request),
    onError: (error, request): void => {
      const instead = isProbedeckError(error) ? error.details.instead : undefined;
      toast.error(`Could not apply the change to ${container.workload.name}`, {
        description: error.message,
        duration: Infinity,
        action: instead && {
          label: instead.label,
          onClick: () => mutate({ ...request, resources: instead.resources }),
        },
      });
    },
  });
  const refused = access?.allowed === false;
  const { probeOwner, verdict } = container;
  const uncertain = verdict?.confidence === 'possible';
  const where =
    probeOwner && action.kind === 'probes' ? ` The change is written to ${probeOwner.kind} ${probeOwner.name}.` : '';
  const takeBack = refused ? undefined : access?.takeBack;
  // The header says that the source is read-only, so the rows need not repeat it.
  const isReadOnly = refused && access.reason === readOnly;
  const note = refused && !isReadOnly ? access.reason : action.effect + where;
  if (verdict?.provisional && action.kind === 'probes')
    return <p className="text-xs text-muted">Reading the container log…</p>;
  return (
    <div className={clsx('flex min-w-0 flex-col items-start', compact ? 'gap-0.5' : 'gap-1.5')}>
      <Button
        variant={refused || optional || uncertain || action.workaround ? 'plain' : 'primary'}
        small={compact}
        icon={refused ? Lock : action.workaround ? Bandage : ICONS[action.kind]}
        className={clsx('max-w-full', !compact && 'h-auto! min-h-8 py-1')}
        busy={isPending}
        disabled={!access?.allowed}
        aria-describedby={isReadOnly ? undefined : noteId}
        title={isReadOnly ? readOnly : undefined}
        // The second click of a double click could land on the row that has taken this one's place.
        onClick={({ detail }) => detail <= 1 && mutate(action.request)}
      >
        <span className={compact ? 'truncate' : 'min-w-0 text-left wrap-anywhere whitespace-normal'}>
          {action.label}
        </span>
      </Button>
      <div
        id={noteId}
        title={compact ? [takeBack?.sentence, note].filter(Boolean).join(' ') : undefined}
        className={clsx('max-w-full text-muted', compact ? 'text-2xs *:truncate' : 'space-y-1 text-xs')}
      >
        {!(compact && takeBack) && <p>{note}</p>}
        {caution && <p className="text-warn">{caution}</p>}
        {takeBack && <p className="text-warn">{takeBack.sentence}</p>}
      </div>
    </div>
  );
}

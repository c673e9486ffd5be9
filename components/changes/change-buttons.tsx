import { useMutation } from '@tanstack/react-query';
import { Play, Trash2, Undo2 } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import type { Change, Unblock } from '@/lib/model/api/change';
import type { Access } from '@/lib/model/api/container';
import { useUnblockAccess, useUndoAccess } from '../api/queries';
import { Button, type ButtonProps } from '../ui/button';
import { useChangeCommands } from './change-commands';

function GuardedButton({
  access,
  act,
  ...button
}: ButtonProps & { access: Access | undefined; act(): Promise<void> }): ReactNode {
  const reasonId = useId();
  const { mutate, isPending } = useMutation({ mutationFn: act });
  return (
    <>
      <Button
        {...button}
        busy={isPending}
        disabled={!access?.allowed}
        aria-describedby={reasonId}
        onClick={({ detail, currentTarget }) => {
          if (detail > 1) return;
          // The button is about to go, and would take the focus with it.
          currentTarget.closest('li')?.focus({ preventScroll: true });
          mutate();
        }}
      />
      <p id={reasonId} className="text-xs text-muted empty:hidden">
        {access?.allowed === false && access.reason}
      </p>
    </>
  );
}

export function UndoButton({ change }: { change: Change }): ReactNode {
  const access = useUndoAccess(change.id);
  const { undo } = useChangeCommands();
  return (
    <div className="flex flex-col items-start gap-1 lg:max-w-56 lg:items-end lg:text-right">
      <GuardedButton icon={Undo2} access={access} act={() => undo(change)}>
        Undo
      </GuardedButton>
    </div>
  );
}

export function UnblockButton({ change, step }: { change: Change; step: Unblock }): ReactNode {
  const { data, error } = useUnblockAccess(change.id, step.key);
  const { unblock } = useChangeCommands();
  return (
    <div className="my-1 flex flex-wrap items-center gap-x-3 gap-y-1">
      <GuardedButton
        variant="primary"
        icon={step.action === 'delete-pod' ? Trash2 : Play}
        className="max-w-full"
        access={error ? { allowed: true } : data}
        act={() => unblock(change, step)}
      >
        <span className="truncate">{step.label}…</span>
      </GuardedButton>
    </div>
  );
}

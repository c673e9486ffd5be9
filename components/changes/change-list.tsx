import { useMutation } from '@tanstack/react-query';
import { Undo2 } from 'lucide-react';
import dynamic from 'next/dynamic';
import Link from 'next/link';
import { useId, useState, type ReactNode } from 'react';
import type { Change, ChangeStep } from '@/lib/model/change';
import { formatSeconds } from '@/lib/model/format';
import { Ago, useNow } from '../api/clock';
import { useAccess } from '../api/queries';
import { Button } from '../ui/button';
import { useChangeActions } from './change-actions';
import { StateBadge } from './state-badge';

// The diff needs a YAML writer, which the home screen should not wait for.
const StepDetails = dynamic(() => import('./step-details'));

function Countdown({ until }: { until: string }): ReactNode {
  const seconds = Math.max(0, (Date.parse(until) - useNow()) / 1000);
  return <span className="font-medium text-ink tabular-nums"> {formatSeconds(seconds)} to go.</span>;
}

function UndoButton({ change, step }: { change: Change; step: ChangeStep }): ReactNode {
  const reasonId = useId();
  const access = useAccess({ id: step.containerId, locked: null });
  const { undo } = useChangeActions();
  const { mutate, isPending } = useMutation({ mutationFn: () => undo(change) });
  return (
    <div className="flex flex-col items-start gap-1 sm:max-w-56 sm:items-end sm:text-right">
      <Button
        icon={Undo2}
        busy={isPending}
        disabled={!access?.allowed}
        aria-describedby={reasonId}
        onClick={({ detail }) => detail <= 1 && mutate()}
      >
        Undo
      </Button>
      <p id={reasonId} className="text-xs text-muted empty:hidden">
        {access?.allowed === false && access.reason}
      </p>
    </div>
  );
}

function ChangeItem({ change }: { change: Change }): ReactNode {
  const [open, setOpen] = useState(false);
  const { target, state, summary, detail, watchingUntil, actor, createdAt, undoes, warnings, steps } = change;
  const [step] = steps;
  if (!step) return null;
  const undoable = step.state === 'applied' && !undoes && state !== 'undone' && state !== 'reverted';
  return (
    <li
      aria-label={`${undoes ? 'Undo' : 'Change'} on ${target.name}`}
      className="grid gap-x-4 gap-y-2 px-4 py-3 sm:grid-cols-[7.5rem_minmax(0,1fr)_auto]"
    >
      <div>
        <StateBadge state={state} />
      </div>
      <div className="flex flex-col gap-0.5 wrap-anywhere">
        <p>
          <Link href={`/containers/${step.containerId}`} prefetch={false} className="font-medium link">
            {target.name} / {step.container}
          </Link>{' '}
          <span className="ml-1 font-medium">
            {undoes && 'Undo: '}
            {summary}
          </span>
        </p>
        <p className="text-muted">
          {detail}
          {watchingUntil && <Countdown until={watchingUntil} />}
        </p>
        {warnings.map((warning) => (
          <p key={warning} className="text-xs text-warn">
            {warning}
          </p>
        ))}
        <details onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary className="w-fit cursor-pointer py-1 text-xs text-muted hover:text-ink">
            {target.kind} in {target.namespace} · by {actor} · <Ago time={createdAt} /> · diff
          </summary>
          {open && steps.map((each, index) => <StepDetails key={index} step={each} />)}
        </details>
      </div>
      {undoable && <UndoButton change={change} step={step} />}
    </li>
  );
}

export function ChangeList({ changes }: { changes: Change[] }): ReactNode {
  return (
    <ul className="divide-y card">
      {changes.map((change) => (
        <ChangeItem key={change.id} change={change} />
      ))}
    </ul>
  );
}

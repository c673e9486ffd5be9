import dynamic from 'next/dynamic';
import { useState, type ReactNode } from 'react';
import { mayBePartlyReverted, type Change } from '@/lib/model/api/change';
import type { GitState } from '@/lib/model/api/git';
import { formatSeconds } from '@/lib/model/text/format';
import { formatNamespace } from '@/lib/model/files/location';
import { CAUSE_LABELS } from '@/lib/model/api/verdict';
import { Ago, useNow } from '../api/clock';
import { useGitStates } from '../api/git-queries';
import { useStatus } from '../api/queries';
import { Link } from '../context/link';
import { ExportButton } from '../export/export-button';
import { UnblockButton, UndoButton } from './change-buttons';
import { GitBadge, undoneInGit } from './git-badge';
import { StateBadge } from './state-badge';

// The diff needs a YAML writer, which the home screen should not wait for.
const ChangeDetails = dynamic(() => import('./change-details'));

function Countdown({ until }: { until: string }): ReactNode {
  const seconds = Math.max(0, (Date.parse(until) - useNow()) / 1000);
  return (
    <span className="font-medium text-ink tabular-nums">
      {' '}
      {seconds > 0 ? `${formatSeconds(seconds)} left.` : 'Checking…'}
    </span>
  );
}

function cautionsAbout({ state, undoes, warnings, steps: [step] }: Change, git: GitState | undefined): string[] {
  if (state === 'undone') return git ? [undoneInGit(git)] : [];
  if (state === 'reverted') return [];
  const mayBeReverted = step?.state === 'applied' && !undoes && git?.state !== 'in-git';
  return [...(mayBeReverted && step.takeBack ? [step.takeBack.sentence] : []), ...warnings];
}

/** `note` is the batch's own detail for this change. */
export function ChangeItem({
  change,
  inBatch,
  note,
  notUndone,
}: {
  change: Change;
  inBatch?: boolean;
  note?: string | null;
  /** Its batch was undone, and it was not. */
  notUndone?: boolean;
}): ReactNode {
  const [open, setOpen] = useState(false);
  const isFiles = useStatus().data?.source.kind === 'files';
  const git = useGitStates()?.[change.id];
  const { target, state, summary, detail, watchingUntil, actor, createdAt, undoes, steps } = change;
  const { verdict, unblock, unblocked, reverted } = change;
  const [step] = steps;
  if (!step) return null;
  const undoable = step.state === 'applied' && !undoes && state !== 'undone' && state !== 'reverted';
  const didHarm = state === 'not-cured' && steps.every(({ causeBefore }) => causeBefore === null);
  const exportable = !isFiles && git?.state !== 'in-git' && (state === 'reverted' || (undoable && !didHarm));
  return (
    <li
      aria-label={`${undoes ? 'Undo' : 'Change'} on ${step.workload.name}`}
      tabIndex={-1}
      className="grid gap-x-4 gap-y-2 px-4 py-3 -outline-offset-2 sm:grid-cols-[7.5rem_minmax(0,1fr)] lg:grid-cols-[7.5rem_minmax(0,1fr)_auto]"
    >
      <div className="flex flex-wrap content-start items-start gap-1">
        <StateBadge state={notUndone ? 'not-undone' : state} />
        {git && state !== 'undone' && <GitBadge {...git} />}
      </div>
      <div className="flex flex-col gap-0.5 wrap-anywhere">
        <p>
          <Link
            href={step.healthCheck ? `/health-checks/${step.healthCheck.id}` : `/containers/${step.containerId}`}
            className="font-medium link"
          >
            {steps.length > 1 || step.healthCheck || step.rollback
              ? target.name
              : `${step.workload.name} / ${step.container}`}
          </Link>{' '}
          <span className="font-medium max-sm:block sm:ml-1">
            {undoes && 'Undo: '}
            {summary}
          </span>
        </p>
        <p className="text-muted">
          {detail}
          {watchingUntil && <Countdown until={watchingUntil} />}
          {reverted && (
            <>
              {' '}
              Detected <Ago time={reverted.at} />.
            </>
          )}
        </p>
        {note && <p className="text-warn">{note}</p>}
        {change.batch && !inBatch && (
          <Link href={`/batches/${change.batch}`} className="w-fit text-xs link">
            Part of a batch
          </Link>
        )}
        {verdict && (
          <p>
            {' '}
            New verdict: <span className="font-medium">{CAUSE_LABELS[verdict.cause]}</span>{' '}
            <span className="text-xs text-muted">· {verdict.confidence}</span>
          </p>
        )}
        {unblock && <UnblockButton change={change} step={unblock} />}
        {unblocked.map(({ at, actor: who, label }) => (
          <p key={at} className="text-xs text-muted">
            {label}: done by {who}, <Ago time={at} />
          </p>
        ))}
        {cautionsAbout(change, git).map((warning) => (
          <p key={warning} className="text-xs text-warn">
            {warning}
          </p>
        ))}
        <details onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary className="w-fit cursor-pointer py-1 text-xs text-muted hover:text-ink">
            {target.kind} {target.name} in {formatNamespace(target)} · by {actor} · <Ago time={createdAt} /> ·{' '}
            {isFiles ? 'diff' : 'diff and log'}
          </summary>
          {open && <ChangeDetails change={change} />}
        </details>
      </div>
      <div className="flex flex-wrap items-start gap-2 empty:hidden sm:max-lg:col-start-2 lg:justify-end">
        {exportable && (
          <ExportButton
            variant={state === 'reverted' ? 'primary' : 'plain'}
            subject={{
              path: `changes/${change.id}`,
              description: `${target.kind} ${target.name} in ${target.namespace}: ${summary}`,
              git: step.action === 'rollback' ? undefined : { change: change.id },
              fixedFormat: step.action === 'rollback',
            }}
          />
        )}
        {(undoable || mayBePartlyReverted(change)) && <UndoButton change={change} />}
      </div>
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

import { useQueryClient } from '@tanstack/react-query';
import dynamic from 'next/dynamic';
import { createContext, use, useMemo, useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { ACTION_WORDS } from '@/lib/model/api/action-words';
import { countWhere, isInPlace, type BatchSummary } from '@/lib/model/api/batch';
import type { Change, Unblock } from '@/lib/model/api/change';
import type { Container } from '@/lib/model/api/container';
import { isProbedeckError, messageOf } from '@/lib/model/api/errors';
import type { Action } from '@/lib/model/api/verdict';
import { countOf } from '@/lib/model/text/format';
import type { CheckEdit } from '@/lib/model/health-check/health-check';
import type { HealthCheckView } from '@/lib/model/health-check/view';
import type { ProbeEdits } from '@/lib/model/probe/probe-edit';
import { newKey, post } from '../api/client';
import { useTabContext } from '../context/tab-context';
import type { Confirmation } from './confirm-dialog';

const ConfirmDialog = dynamic(() => import('./confirm-dialog'));

/** Long enough to watch the first new pod start. After that, Undo is still on the Changes screen. */
const UNDO_TOAST_MS = 60_000;

const BATCH_PROMPTS = {
  stop: { title: 'Stop this batch?', confirmLabel: 'Stop', failure: 'Could not stop the batch' },
  resume: { title: 'Resume this batch?', confirmLabel: 'Resume anyway', failure: 'Could not resume the batch' },
  undo: { title: 'Undo this batch?', confirmLabel: 'Undo the batch', failure: 'Could not undo the batch' },
};

/** The container to change, at the revision that the screen showed. */
export interface EditedContainer extends Pick<Container, 'id' | 'revision' | 'namespace' | 'workload' | 'probeOwner'> {
  /** Patch the workload, although another object holds its probes. */
  direct?: boolean;
}

type Edit = { probes: ProbeEdits } | Action['request'];

interface WriteOptions extends Pick<Confirmation, 'title' | 'confirmLabel' | 'subject'> {
  previewed?: boolean;
}

interface ChangeCommands {
  /** Resolves to null if the user cancels. Rejects with the server's error. */
  apply(subject: EditedContainer, edit: Edit): Promise<Change | null>;
  /** Rejects with the server's error. */
  applyToCheck(healthCheck: HealthCheckView, settings: CheckEdit): Promise<Change>;
  /** Reports its own failure. */
  undo(change: Change): Promise<void>;
  /** Reports its own failure. */
  unblock(change: Change, step: Unblock): Promise<void>;
  /** Reports its own failure. */
  controlBatch(batch: BatchSummary, verb: keyof typeof BATCH_PROMPTS): Promise<void>;
}

const Context = createContext<ChangeCommands | null>(null);

export function useChangeCommands(): ChangeCommands {
  const commands = use(Context);
  if (!commands) throw new Error('ChangeCommandsProvider is missing');
  return commands;
}

function createCommands(
  ask: (confirmation: Omit<Confirmation, 'answer'>) => Promise<boolean>,
  refresh: () => void,
  context: string | null,
): ChangeCommands {
  /** The server knows the risks, so the first request is unconfirmed, and the user is asked only if it is refused. */
  async function write<Reply = Change>(
    path: string,
    body: object,
    { previewed, ...confirmation }: WriteOptions,
  ): Promise<Reply | null> {
    try {
      return await post<Reply>(path, body);
    } catch (error) {
      if (!isProbedeckError(error, 'confirmation-required')) throw error;
      const { risks = [] } = error.details;
      const previewing = previewed ? post<Change>(path, { ...body, dryRun: true }) : undefined;
      // The dialog still opens if the preview fails, but not for a rollback: only the preview says what that changes.
      const isRollback = risks.some(({ code }) => code === 'rollback');
      const preview = await (isRollback ? previewing : previewing?.catch(() => undefined));
      const isConfirmed = await ask({ ...confirmation, preview, risks });
      return isConfirmed ? await post<Reply>(path, { ...body, confirm: true }) : null;
    } finally {
      refresh();
    }
  }

  async function undo({ id, target, steps }: Change): Promise<void> {
    try {
      const subject = `${target.kind} ${target.name} in ${target.namespace}`;
      const confirmation = { title: 'Undo this change?', confirmLabel: 'Undo anyway', subject, previewed: true };
      if (!(await write(`changes/${id}/undo`, {}, confirmation))) return;
      toast.dismiss(id);
      toast.success(`Undone on ${target.name}`, {
        description: steps[0] && ACTION_WORDS[steps[0].action].undone,
      });
    } catch (error) {
      toast.error(`Could not undo the change on ${target.name}`, { description: messageOf(error), duration: Infinity });
    }
  }

  async function unblock({ id, target }: Change, { key, label, action }: Unblock): Promise<void> {
    const subject = `${target.kind} ${target.name} in ${target.namespace}`;
    try {
      await write(
        `changes/${id}/unblock`,
        { key },
        { title: `${label}?`, confirmLabel: action === 'delete-pod' ? 'Delete the pod' : label, subject },
      );
    } catch (error) {
      toast.error(`${target.name} is still stalled`, { description: messageOf(error), duration: Infinity });
    }
  }

  function announce(change: Change, subject: string): void {
    const [step] = change.steps;
    // The toast names the context, because it may still be shown on All clusters.
    toast.success(`Applied to ${subject}${context ? `, on ${context}` : ''}`, {
      id: change.id,
      description: [`${change.summary}.`, step?.reach, step?.takeBack?.sentence, ...change.warnings]
        .filter(Boolean)
        .join(' '),
      duration: UNDO_TOAST_MS,
      action: { label: 'Undo', onClick: () => void undo(change) },
    });
  }

  async function applyToCheck({ id, revision, name }: HealthCheckView, settings: CheckEdit): Promise<Change> {
    const request = { settings, baseRevision: revision, idempotencyKey: newKey() };
    const change = await post<Change>(`health-checks/${id}/changes`, request).finally(refresh);
    announce(change, name);
    return change;
  }

  async function apply(subject: EditedContainer, edit: Edit): Promise<Change | null> {
    const { id, revision, namespace, workload, probeOwner, direct } = subject;
    const target = ('probes' in edit && !direct && probeOwner) || workload;
    const request = { containerId: id, baseRevision: revision, idempotencyKey: newKey(), direct, ...edit };
    const change = await write('changes', request, {
      ...('rollback' in edit
        ? { title: `Roll back to revision ${edit.rollback.revision}?`, confirmLabel: 'Roll back' }
        : { title: 'Apply this change?', confirmLabel: 'Apply anyway' }),
      subject: `${target.kind} ${target.name} in ${namespace}`,
      previewed: true,
    });
    if (change) announce(change, `${target === workload ? '' : `${target.kind} `}${target.name}`);
    return change;
  }

  async function controlBatch(
    { id, title: subject, counts }: BatchSummary,
    verb: keyof typeof BATCH_PROMPTS,
  ): Promise<void> {
    const { failure, ...words } = BATCH_PROMPTS[verb];
    const inPlace = countOf(countWhere(counts, isInPlace), 'workload');
    const risks = [
      {
        message: `This restores the previous probes in ${inPlace}, a few at a time. The rest of the batch will not be applied.`,
      },
    ];
    if (verb === 'undo' && !(await ask({ ...words, subject, risks }))) return;
    try {
      await write(`batches/${id}/${verb}`, {}, { ...words, subject });
    } catch (error) {
      toast.error(failure, { description: messageOf(error), duration: Infinity });
    }
  }

  return { apply, applyToCheck, undo, unblock, controlBatch };
}

/** Wraps every screen, because a toast's Undo outlives the row that it came from. */
export function ChangeCommandsProvider({ children }: { children: ReactNode }): ReactNode {
  const client = useQueryClient();
  const context = useTabContext();
  const [confirmations, setConfirmations] = useState<Confirmation[]>([]);
  const commands = useMemo(() => {
    const ask = (confirmation: Omit<Confirmation, 'answer'>): Promise<boolean> =>
      new Promise((resolve) => {
        const answer = (confirmed: boolean): void => {
          setConfirmations((open) => open.filter((other) => other.answer !== answer));
          resolve(confirmed);
        };
        setConfirmations((open) => [...open, { ...confirmation, answer }]);
      });
    const refresh = (): void => {
      for (const topic of ['changes', 'containers', 'tuning']) void client.invalidateQueries({ queryKey: [topic] });
    };
    return createCommands(ask, refresh, context);
  }, [client, context]);

  return (
    <Context value={commands}>
      {children}
      {confirmations[0] && <ConfirmDialog key={confirmations[0].subject} {...confirmations[0]} />}
    </Context>
  );
}

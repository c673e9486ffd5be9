import { summaryOf } from '@/lib/changes/change-view';
import type { StoredChange } from '@/lib/history/stored-change';
import { isOutcome } from '@/lib/model/api/change';
import type { Log } from '@/lib/log/log';

/** A line for a change that was just recorded, was applied, or came to another state. */
export function logChange(log: Log, context: string, change: StoredChange): void {
  const { id, actor, state, steps, undoes, batch } = change;
  const [{ target, state: patch }] = steps;
  const stage = patch === 'pending' ? 'being sent' : state.replace('-', ' ');
  log.note(`The change to ${target.kind} ${target.name} is ${stage}.`, {
    // Another context for its cluster may be the one that notices.
    context: change.context ?? context,
    change: id,
    actor,
    namespace: target.namespace,
    target: `${target.kind}/${target.name}`,
    summary: summaryOf(steps),
    state: patch === 'pending' ? 'pending' : state,
    outcome: isOutcome(state) ? state : null,
    undoes,
    batch: batch?.id ?? null,
  });
}

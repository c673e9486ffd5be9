import type { ChangeStore } from '../history/change-store';
import type { StoredChange } from '../history/stored-change';
import { isProbedeckError, messageOf, ProbedeckError } from '../model/errors';

import { asStored, type PatchOperation } from '../owners/field-patch';
import type { PatchResult, Writer } from '../sources/source';
import { summaryOf } from './change-view';
import { targetIn } from './target';
import { markFailed, markPending, recordApplied } from './transitions';

async function patchOrRecordFailure(
  writer: Writer,
  store: ChangeStore,
  change: StoredChange,
  operations: PatchOperation[],
): Promise<PatchResult> {
  try {
    return await writer.patch(change.steps[0].target, operations, { dryRun: false });
  } catch (cause) {
    if (!isProbedeckError(cause, 'unreachable')) {
      store.save(markFailed(change, messageOf(cause)));
      throw cause;
    }
    // It stays pending, and the follower settles it by reading back.
    const message = `${cause.message} The change may have been applied all the same: Changes will show, once the cluster answers.`;
    throw new ProbedeckError('unreachable', message, { cause });
  }
}

/** The change is made whether or not its Event may be written, so a failure here is only a warning. */
async function announce(writer: Writer, { steps: [step], undoes, actor, id }: StoredChange): Promise<string | null> {
  const reason = undoes ? 'ProbeChangeUndone' : 'ProbeChanged';
  const message = `Container ${step.container}${step.operator ? ` of ${step.workload.name}` : ''}: ${summaryOf(step)}, by ${actor} with Probedeck (change ${id})`;
  return writer.announce(step.target, reason, message).then(
    () => null,
    (error: unknown) => `No Kubernetes Event was recorded. ${messageOf(error)}`,
  );
}

/** Records a planned change, sends it, and records what came of it. What cannot be recorded is not sent. */
export async function sendChange(
  writer: Writer,
  store: ChangeStore,
  planned: StoredChange,
  operations: PatchOperation[],
  beforeSending: () => Promise<void>,
): Promise<StoredChange> {
  const pending = markPending(planned);
  store.save(pending);
  await beforeSending();
  const { manifest } = await patchOrRecordFailure(writer, store, pending, operations);

  const [step] = pending.steps;
  const { generation } = targetIn(manifest, step.target).record;
  const applied = recordApplied(store, pending, [{ ...step, edits: asStored(step.edits, manifest), generation }]);
  const warning = await announce(writer, applied);
  if (!warning) return applied;
  const warned = { ...applied, warnings: [...applied.warnings, warning] };
  store.save(warned);
  return warned;
}

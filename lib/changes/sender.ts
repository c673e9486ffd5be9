import type { ChangeStore } from '../history/change-store';
import type { StoredChange } from '../history/stored-change';
import { isProbedeckError, messageOf, ProbedeckError } from '../model/errors';

import { mapSome } from '../model/some';
import { asStored, type PatchOperation } from '../owners/field-patch';
import type { PatchResult, Source, Writer } from '../sources/source';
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
async function announce(writer: Writer, { steps, undoes, actor, id }: StoredChange): Promise<string | null> {
  const [step] = steps;
  const reason = undoes ? 'ProbeChangeUndone' : 'ProbeChanged';
  const subject =
    steps.length > 1 ? '' : `Container ${step.container}${step.operator ? ` of ${step.workload.name}` : ''}: `;
  const message = `${subject}${summaryOf(steps)}, by ${actor} with Probedeck (change ${id})`;
  return writer.announce(step.target, reason, message).then(
    () => null,
    (error: unknown) => `No Kubernetes Event was recorded. ${messageOf(error)}`,
  );
}

/** Records a planned change, sends it, and records what came of it. What cannot be recorded is not sent. */
export async function sendChange(
  { source, writer, store }: { source: Source; writer: Writer; store: ChangeStore },
  planned: StoredChange,
  operations: PatchOperation[],
  beforeSending: () => Promise<void>,
): Promise<StoredChange> {
  const pending = markPending(planned);
  store.save(pending);
  await beforeSending();
  const { manifest } = await patchOrRecordFailure(writer, store, pending, operations);

  const { generation } = targetIn(manifest, pending.steps[0].target).record;
  const steps = mapSome(pending.steps, (step) => ({ ...step, edits: asStored(step.edits, manifest), generation }));
  const applied = recordApplied({ source, store }, { ...pending, steps });
  const warning = await announce(writer, applied);
  if (!warning) return applied;
  const warned = { ...applied, warnings: [...applied.warnings, warning] };
  store.save(warned);
  return warned;
}

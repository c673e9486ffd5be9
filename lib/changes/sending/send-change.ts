import type { ChangeStore } from '../../history/change-store';
import type { StoredChange, StoredStep } from '../../history/stored-change';
import { isProbedeckError, messageOf, ProbedeckError } from '../../model/api/errors';
import { mapSome } from '../../model/collections/some';
import type { TextEdit } from '../../model/files/text-edit';
import { asStored, type PatchOperation } from '../../owners/field-patch';
import type { PatchResult, Source, Writer } from '../../sources/source';
import { asRecorded } from '../actions/registry';
import { recordEvent } from './record-event';
import { targetIn } from '../planning/target';
import { isPending, markApplied, markFailed, recordApplied, withWarning } from '../transitions';

interface Tools {
  source: Source;
  writer: Writer;
  store: ChangeStore;
}

export const UNRECORDED =
  'It was applied, but that could not be recorded. It will be recorded when the database works again.';

/** Null where it could not be recorded, which must not hide what the cluster said. The change then stays pending. */
function ifPossible<Result>(record: () => Result): Result | null {
  try {
    return record();
  } catch (error) {
    if (isProbedeckError(error, 'storage')) return null;
    throw error;
  }
}

async function patchOrRecordFailure(
  { writer, store }: Tools,
  { id, steps }: StoredChange,
  operations: PatchOperation[],
  restores: TextEdit[] | undefined,
): Promise<PatchResult> {
  try {
    return await writer.patch(steps[0].target, operations, { dryRun: false, restores });
  } catch (cause) {
    if (!isProbedeckError(cause, 'unreachable')) {
      ifPossible(() =>
        store.update(id, (latest) => (isPending(latest) ? markFailed(latest, messageOf(cause)) : latest)),
      );
      throw cause;
    }
    // It stays pending until it is read back.
    const message = `${cause.message} The change may have been applied anyway. The Changes page will show the result when the cluster responds.`;
    throw new ProbedeckError('unreachable', message, { cause });
  }
}

/** Sends a change that is recorded as pending, and records what came of it. */
export async function sendChange(
  tools: Tools,
  pending: StoredChange,
  operations: PatchOperation[],
  restores?: TextEdit[],
): Promise<StoredChange> {
  const { source, writer, store } = tools;
  const { manifest, textEdits = [] } = await patchOrRecordFailure(tools, pending, operations, restores);

  const { generation } = targetIn(manifest, pending.steps[0].target).record;
  const steps = mapSome(pending.steps, <Step extends StoredStep>(step: Step): Step => ({
    ...step,
    edits: asStored<string>(step.edits, asRecorded(step, manifest)),
    generation,
  }));
  const applied = markApplied(source, { ...pending, steps, textEdits });
  const recorded = ifPossible(() => recordApplied(store, applied));
  // Another server has read it back, and announces it.
  if (recorded === false) return store.get(applied.id) ?? applied;

  const warning = await recordEvent(writer, applied);
  if (warning) ifPossible(() => store.update(applied.id, (latest) => withWarning(latest, warning)));
  return withWarning(withWarning(applied, warning), recorded ? null : UNRECORDED);
}

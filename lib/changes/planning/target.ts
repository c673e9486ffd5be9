import { isProbedeckError, ProbedeckError } from '../../model/api/errors';
import type { WorkloadManifest } from '../../model/kubernetes/manifest';
import type { ObjectRef, OwnerRecord, WorkloadRecord } from '../../model/kubernetes/records';
import { readerOf } from '../../sources/kinds';
import type { Writer } from '../../sources/source';

/** The object that a step patches, as the source has it at this moment. */
export interface PatchTarget {
  ref: ObjectRef;
  manifest: WorkloadManifest;
  record: WorkloadRecord | OwnerRecord;
}

export function targetIn(manifest: WorkloadManifest, ref: ObjectRef): PatchTarget {
  const record = readerOf(ref).slim(manifest);
  if (record?.type !== 'workload' && record?.type !== 'owner') {
    throw new ProbedeckError('conflict', `${ref.kind} ${ref.name} no longer has a pod template.`);
  }
  // A reference that came from a label has no UID.
  if (ref.uid && record.ref.uid !== ref.uid) {
    throw new ProbedeckError(
      'recreated',
      `${ref.kind} ${ref.name} was deleted and created again. Edit the new one instead.`,
    );
  }
  return { ref: { ...ref, uid: record.ref.uid }, manifest, record };
}

export async function readTarget(writer: Writer, ref: ObjectRef): Promise<PatchTarget> {
  try {
    return targetIn(await writer.read(ref), ref);
  } catch (cause) {
    if (!isProbedeckError(cause, 'not-found')) throw cause;
    throw new ProbedeckError('not-found', `${ref.kind} ${ref.name} no longer exists in ${ref.namespace}.`, { cause });
  }
}

export async function readExisting(writer: Writer, refs: ObjectRef[]): Promise<WorkloadManifest[]> {
  const reads = refs.map((ref) =>
    writer.read(ref).catch((error: unknown) => {
      if (isProbedeckError(error, 'not-found')) return [];
      throw error;
    }),
  );
  return (await Promise.all(reads)).flat();
}

import { isProbedeckError, ProbedeckError } from '../model/errors';
import type { WorkloadManifest } from '../model/manifest';
import type { ContainerSpec, ObjectRef, WorkloadRecord } from '../model/records';
import type { OwnerAdapter } from '../owners/adapter';
import { adapterFor } from '../owners/registry';
import { slimWorkload } from '../sources/slim/workload';
import type { Writer } from '../sources/source';

/** One container of the object that a step patches, as the source has it at this moment. */
export interface Target {
  adapter: OwnerAdapter;
  manifest: WorkloadManifest;
  record: WorkloadRecord;
  container: ContainerSpec;
}

export function targetIn(manifest: WorkloadManifest, ref: ObjectRef, containerName: string): Target {
  const adapter = adapterFor(ref);
  const record = adapter && slimWorkload(adapter, manifest);
  if (!adapter || !record) throw new ProbedeckError('locked', `Probedeck cannot change a ${ref.kind}.`);
  if (record.ref.uid !== ref.uid) {
    throw new ProbedeckError(
      'recreated',
      `${ref.kind} ${ref.name} was deleted and created again. Edit the new one instead.`,
    );
  }
  const container = record.template.containers.find(({ name }) => name === containerName);
  if (!container)
    throw new ProbedeckError('conflict', `${ref.kind} ${ref.name} no longer has a container ${containerName}.`);
  return { adapter, manifest, record, container };
}

export async function readTarget(writer: Writer, ref: ObjectRef, containerName: string): Promise<Target> {
  try {
    return targetIn(await writer.read(ref), ref, containerName);
  } catch (cause) {
    if (!isProbedeckError(cause, 'not-found')) throw cause;
    throw new ProbedeckError('not-found', `${ref.kind} ${ref.name} no longer exists in ${ref.namespace}.`, { cause });
  }
}

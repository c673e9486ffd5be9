import type { Access } from '../../../model/api/container';
import { isProbedeckError, ProbedeckError } from '../../../model/api/errors';
import { isCheckRef } from '../../../model/health-check/target';
import type { WorkloadManifest } from '../../../model/kubernetes/manifest';
import type { ObjectRef } from '../../../model/kubernetes/records';
import type { PatchOperation } from '../../../owners/field-patch';
import type { PatchOptions, PatchResult, Writer } from '../../source';
import { applyPatch } from './apply-patch';
import type { IndexedObject } from '../indexes/object-index';
import { CheckWriter } from './check-writer';
import { editFile, editObject } from './edit-file';
import type { FileSet } from '../file-set';
import type { ManifestFile } from '../read/manifest-file';
import { RenderedWriter } from './rendered-writer';
import { regionOf, restoreObject } from './restore-object';
import { textEditOf, warningsWithout } from './text-edits';
import { expectWritable, replaceFile, whyUnwritable } from './write-file';

const NO_PODS = 'These are files, so there is no pod to remove.';

export class FilesWriter implements Writer {
  readonly #files: FileSet;
  readonly #checks: CheckWriter;
  readonly #rendered: RenderedWriter;

  constructor(files: FileSet) {
    this.#files = files;
    this.#checks = new CheckWriter(files);
    this.#rendered = new RenderedWriter(files);
  }

  async access(target: ObjectRef): Promise<Access> {
    if (isCheckRef(target)) return this.#checks.access(target);
    const indexed = this.#files.objectIndex.objects.get(target.uid);
    // Which of its files an edit needs is known only once it is placed.
    if (indexed?.file.rendered && !indexed.locked) return { allowed: true };
    const reason = indexed ? (indexed.locked ?? (await whyUnwritable(indexed.file))) : notFound(target).message;
    return reason === null ? { allowed: true } : { allowed: false, reason };
  }

  read(target: ObjectRef): Promise<WorkloadManifest> {
    if (isCheckRef(target)) return this.#checks.read(target);
    return this.#files.runExclusive(async () => {
      await this.#files.refreshFile(this.#find(target).file);
      return this.#find(target).manifest;
    });
  }

  patch(
    target: ObjectRef,
    operations: PatchOperation[],
    { dryRun, restores = [] }: PatchOptions,
  ): Promise<PatchResult> {
    if (isCheckRef(target)) return this.#checks.patch(target, operations, { dryRun, restores });
    return this.#files.runExclusive(async () => {
      const indexed = this.#find(target);
      const { file, locked, placeUid } = indexed;
      if (locked !== null) throw new ProbedeckError('locked', locked);
      try {
        if (file.rendered) return await this.#rendered.patch(indexed, file.rendered, operations, { dryRun, restores });
        await expectWritable(file);
        const after = applyPatch(indexed.manifest, operations);
        const restored = restores[0] && (await restoreObject(indexed, restores[0], after));
        const edited = restored ?? (await editFile(file, [editObject(indexed, after)]));
        const result = edited.candidates.find(({ object }) => object?.placeUid === placeUid)?.object;
        if (!result)
          throw new ProbedeckError('rejected', `This edit would leave ${target.kind} ${target.name} invalid.`);
        if (!dryRun) await this.#write(file, edited);
        return {
          manifest: result.manifest,
          warnings: restored ? [] : warningsWithout(restores),
          textEdits: [textEditOf(file, edited, regionOf(indexed))],
        };
      } catch (error) {
        if (isProbedeckError(error, 'conflict')) await this.#files.refreshFile(file);
        throw error;
      }
    });
  }

  async mayRemove(): Promise<Access> {
    return { allowed: false, reason: NO_PODS };
  }

  async remove(): Promise<void> {
    throw new ProbedeckError('locked', NO_PODS);
  }

  async announce(): Promise<void> {}

  #find(target: ObjectRef): IndexedObject {
    const indexed = this.#files.objectIndex.objects.get(target.uid);
    if (!indexed) throw notFound(target);
    return indexed;
  }

  async #write(file: ManifestFile, edited: ManifestFile): Promise<void> {
    if (edited.text === file.text) return;
    await replaceFile(file, edited.bytes);
    // It keeps its old stamp, so the next look reads it again and misses no write that came just after this one.
    this.#files.put(edited);
  }
}

function notFound({ kind, name }: ObjectRef): ProbedeckError {
  return new ProbedeckError('not-found', `${kind} ${name} is not in these files.`);
}

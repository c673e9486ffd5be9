import type { Access } from '../../model/container';
import { isProbedeckError, ProbedeckError } from '../../model/errors';
import { isCheckRef } from '../../model/health-check-target';
import type { Manifest, WorkloadManifest } from '../../model/manifest';
import type { ObjectRef } from '../../model/records';
import type { PatchOperation } from '../../owners/field-patch';
import type { PatchResult, Writer } from '../source';
import { applyPatch } from './apply-patch';
import type { Held } from './catalog';
import { CheckWriter } from './check-writer';
import { editFile, editObject, readBack } from './edit-file';
import type { FileSet } from './file-set';
import type { ManifestFile } from './manifest-file';
import { Versions } from './versions';
import { expectUnchanged, replaceFile, whyUnwritable } from './write-file';

const NO_PODS = 'These are files, so there is no pod to remove.';

export class FilesWriter implements Writer {
  readonly #files: FileSet;
  readonly #checks: CheckWriter;
  readonly #versions = new Versions();

  constructor(files: FileSet) {
    this.#files = files;
    this.#checks = new CheckWriter(files, this.#versions);
  }

  async access(target: ObjectRef): Promise<Access> {
    if (isCheckRef(target)) return this.#checks.access(target);
    const held = this.#files.catalog.objects.get(target.uid);
    const reason = held ? (held.locked ?? (await whyUnwritable(held.file))) : notFound(target).message;
    return reason === null ? { allowed: true } : { allowed: false, reason };
  }

  read(target: ObjectRef): Promise<WorkloadManifest> {
    if (isCheckRef(target)) return this.#checks.read(target);
    return this.#files.inTurn(async () => {
      await this.#files.refreshFile(this.#find(target).file);
      return this.#find(target).manifest;
    });
  }

  patch(target: ObjectRef, operations: PatchOperation[], { dryRun }: { dryRun: boolean }): Promise<PatchResult> {
    if (isCheckRef(target)) return this.#checks.patch(target, operations, { dryRun });
    return this.#files.inTurn(async () => {
      const held = this.#find(target);
      const { file, locked, placeUid } = held;
      if (locked !== null) throw new ProbedeckError('locked', locked);
      try {
        await expectUnchanged(file);
        const edited = await this.#edit(held, applyPatch(held.manifest, operations));
        const result = edited.candidates.find(({ object }) => object?.placeUid === placeUid)?.object;
        if (!result)
          throw new ProbedeckError('rejected', `This edit would leave ${target.kind} ${target.name} invalid.`);
        if (!dryRun) await this.#write(file, edited);
        return { manifest: result.manifest, warnings: [] };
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

  #find(target: ObjectRef): Held {
    const held = this.#files.catalog.objects.get(target.uid);
    if (!held) throw notFound(target);
    return held;
  }

  /** Taking an edit back restores what no value shows: a removed probe's comments, or how a number was spelled. */
  async #edit(held: Held, after: Manifest): Promise<ManifestFile> {
    const { file } = held;
    const edit = editObject(held, after);
    for (const before of this.#versions.before(file.text)) {
      const restored = await readBack(file, before, [edit]);
      if (restored) return restored;
    }
    return editFile(file, [edit]);
  }

  async #write(file: ManifestFile, edited: ManifestFile): Promise<void> {
    if (edited.text === file.text) return;
    await replaceFile(file, edited.bytes);
    this.#versions.add(file.text, edited.text);
    // It keeps its old stamp, so the next look reads it again and misses no write that came just after this one.
    this.#files.put(edited);
  }
}

function notFound({ kind, name }: ObjectRef): ProbedeckError {
  return new ProbedeckError('not-found', `${kind} ${name} is not in these files.`);
}

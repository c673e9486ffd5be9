import type { Access } from '../../../model/api/container';
import { ProbedeckError } from '../../../model/api/errors';
import { CHECK_FIELDS, type CheckEdit, type CheckSettings } from '../../../model/health-check/health-check';
import { checkManifest, settingsIn } from '../../../model/health-check/target';
import { sameJson } from '../../../model/collections/json';
import type { WorkloadManifest } from '../../../model/kubernetes/manifest';
import type { ObjectRef } from '../../../model/kubernetes/records';
import type { TextEdit } from '../../../model/files/text-edit';
import type { PatchOperation } from '../../../owners/field-patch';
import type { PatchOptions, PatchResult, Writer } from '../../source';
import { applyPatch } from './apply-patch';
import { checksIn, type IndexedCheck } from '../indexes/health-check-index';
import { withText } from './edit-file';
import type { FileSet } from '../file-set';
import type { ManifestFile } from '../read/manifest-file';
import { textEditOf, textsWithout, warningsWithout, wholeOf } from './text-edits';
import { expectWritable, replaceFiles, whyUnwritable } from './write-file';

/** Each file as it will be, by the file as it is. */
type Rewrites = Map<ManifestFile, ManifestFile>;

function editBetween(before: CheckSettings, after: CheckSettings): CheckEdit {
  const changed = CHECK_FIELDS.filter((field) => !sameJson(before[field], after[field]));
  return Object.fromEntries(changed.map((field) => [field, after[field] ?? null]));
}

/** The file with the change's own text put back, where that means the same as the edit. */
async function restore(file: ManifestFile, edit: TextEdit, edited: ManifestFile[]): Promise<ManifestFile | null> {
  const meaningOf = (folder: ManifestFile[]): unknown =>
    checksIn(folder).map(({ healthCheck }) => healthCheck.settings);
  for (const text of textsWithout(edit, file.text, wholeOf(file))) {
    const restored = await withText(file, text);
    const folder = edited.map((other) => (other.path === file.path ? restored : other));
    if (sameJson(meaningOf(folder), meaningOf(edited))) return restored;
  }
  return null;
}

/** The files as the edit leaves them, once they are seen to read as it meant. */
export async function rewritesFor(
  { healthCheck, edit, files }: IndexedCheck,
  wanted: CheckSettings,
): Promise<Rewrites> {
  const texts = new Map(edit(editBetween(healthCheck.settings, wanted)).map(({ file, after }) => [file, after]));
  const rewrites: Rewrites = new Map();
  for (const file of files) {
    const text = texts.get(file.name);
    if (text === undefined) continue;
    if (file.locked !== null) throw new ProbedeckError('locked', file.locked);
    rewrites.set(file, await withText(file, text));
  }
  const reread = checksIn(files.map((file) => rewrites.get(file) ?? file));
  if (!sameJson(reread.find((indexed) => indexed.healthCheck.uid === healthCheck.uid)?.healthCheck.settings, wanted)) {
    throw new ProbedeckError(
      'locked',
      `${healthCheck.name} is written in a way that cannot be edited safely. Edit it by hand.`,
    );
  }
  return rewrites;
}

/** Reads and patches a health check as the small object that stands for it. */
export class CheckWriter implements Pick<Writer, 'access' | 'read' | 'patch'> {
  readonly #files: FileSet;

  constructor(files: FileSet) {
    this.#files = files;
  }

  async access(target: ObjectRef): Promise<Access> {
    const indexed = this.#files.checks.byUid.get(target.uid);
    if (!indexed) return { allowed: false, reason: notFound(target).message };
    const names = [indexed.healthCheck.location, ...Object.values(indexed.healthCheck.fields)].map(({ file }) => file);
    const own = indexed.files.filter(({ name }) => names.includes(name));
    const reasons = await Promise.all(own.map((file) => file.locked ?? whyUnwritable(file)));
    // One of its two files is enough for some edits.
    return reasons[0] && reasons.every(Boolean) ? { allowed: false, reason: reasons[0] } : { allowed: true };
  }

  read(target: ObjectRef): Promise<WorkloadManifest> {
    return this.#files.runExclusive(async () => checkManifest((await this.#fresh(target)).healthCheck));
  }

  patch(
    target: ObjectRef,
    operations: PatchOperation[],
    { dryRun, restores = [] }: PatchOptions,
  ): Promise<PatchResult> {
    return this.#files.runExclusive(async () => {
      const indexed = await this.#fresh(target);
      const manifest = applyPatch(checkManifest(indexed.healthCheck), operations);
      const rewrites = await rewritesFor(indexed, settingsIn(manifest));
      for (const file of rewrites.keys()) await expectWritable(file);
      const unused = new Set(restores);
      for (const file of rewrites.keys()) {
        const edit = restores.find(({ path }) => path === file.path);
        const folder = indexed.files.map((other) => rewrites.get(other) ?? other);
        const restored = edit && (await restore(file, edit, folder));
        if (!restored) continue;
        rewrites.set(file, restored);
        unused.delete(edit);
      }
      if (!dryRun) {
        // A check and its group may be in two files.
        await replaceFiles([...rewrites].map(([before, after]) => ({ before, after })));
        for (const after of rewrites.values()) this.#files.put(after);
      }
      const textEdits = [...rewrites].map(([before, after]) => textEditOf(before, after, wholeOf(before)));
      return { manifest, warnings: warningsWithout([...unused]), textEdits };
    });
  }

  async #fresh(target: ObjectRef): Promise<IndexedCheck> {
    // Any file of its folder may have come to set it.
    await this.#files.refresh();
    const indexed = this.#files.checks.byUid.get(target.uid);
    if (!indexed) throw notFound(target);
    return indexed;
  }
}

function notFound({ name }: ObjectRef): ProbedeckError {
  return new ProbedeckError('not-found', `${name} is not in these files.`);
}

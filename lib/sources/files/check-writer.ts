import type { Access } from '../../model/container';
import { ProbedeckError } from '../../model/errors';
import { CHECK_FIELDS, type CheckEdit, type CheckSettings } from '../../model/health-check';
import { checkManifest, settingsIn } from '../../model/health-check-target';
import { sameJson } from '../../model/json';
import type { WorkloadManifest } from '../../model/manifest';
import type { ObjectRef } from '../../model/records';
import type { PatchOperation } from '../../owners/field-patch';
import type { PatchResult, Writer } from '../source';
import { encodeLike } from '../text';
import { applyPatch } from './apply-patch';
import { checksIn, type HeldCheck } from './check-catalog';
import type { FileSet } from './file-set';
import { parseFile, type ManifestFile } from './manifest-file';
import type { Versions } from './versions';
import { expectUnchanged, replaceFile, whyUnwritable } from './write-file';

type Rewrite = [before: ManifestFile, after: ManifestFile];

function editBetween(before: CheckSettings, after: CheckSettings): CheckEdit {
  const changed = CHECK_FIELDS.filter((field) => !sameJson(before[field], after[field]));
  return Object.fromEntries(changed.map((field) => [field, after[field] ?? null]));
}

function withText(file: ManifestFile, text: string): Promise<ManifestFile> {
  return parseFile(file, encodeLike(file.bytes, text));
}

/** The text from before an earlier write, where that means the same: it has each line in its old place. */
async function asItWas(edited: ManifestFile, earlier: string[], folder: ManifestFile[]): Promise<ManifestFile> {
  const meaningOf = (version: ManifestFile): unknown =>
    checksIn(folder.map((file) => (file.path === version.path ? version : file))).map(
      ({ healthCheck }) => healthCheck.settings,
    );
  for (const text of earlier) {
    const restored = await withText(edited, text);
    if (sameJson(meaningOf(restored), meaningOf(edited))) return restored;
  }
  return edited;
}

/** The files as the edit leaves them, once they are seen to read as it meant. */
async function rewritesFor(
  { healthCheck, edit, files }: HeldCheck,
  wanted: CheckSettings,
  versions: Versions,
): Promise<Rewrite[]> {
  const texts = new Map(edit(editBetween(healthCheck.settings, wanted)).map(({ file, after }) => [file, after]));
  const rewrites = new Map<ManifestFile, ManifestFile>();
  for (const file of files) {
    const text = texts.get(file.name);
    if (text === undefined) continue;
    if (file.locked !== null) throw new ProbedeckError('locked', file.locked);
    const unwritable = await whyUnwritable(file);
    if (unwritable) throw new ProbedeckError('forbidden', unwritable);
    await expectUnchanged(file);
    rewrites.set(file, await asItWas(await withText(file, text), versions.before(file.text), files));
  }
  const reread = checksIn(files.map((file) => rewrites.get(file) ?? file));
  if (!sameJson(reread.find((held) => held.healthCheck.uid === healthCheck.uid)?.healthCheck.settings, wanted)) {
    throw new ProbedeckError(
      'locked',
      `${healthCheck.name} is written in a way that cannot be edited safely. Edit it by hand.`,
    );
  }
  return [...rewrites];
}

/** Reads and patches a health check as the small object that stands for it. */
export class CheckWriter implements Pick<Writer, 'access' | 'read' | 'patch'> {
  readonly #files: FileSet;
  readonly #versions: Versions;

  constructor(files: FileSet, versions: Versions) {
    this.#files = files;
    this.#versions = versions;
  }

  async access(target: ObjectRef): Promise<Access> {
    const held = this.#files.checks.byUid.get(target.uid);
    if (!held) return { allowed: false, reason: notFound(target).message };
    const names = [held.healthCheck.location, ...Object.values(held.healthCheck.fields)].map(({ file }) => file);
    const own = held.files.filter(({ name }) => names.includes(name));
    const reasons = await Promise.all(own.map((file) => file.locked ?? whyUnwritable(file)));
    // One of its two files is enough for some edits.
    return reasons[0] && reasons.every(Boolean) ? { allowed: false, reason: reasons[0] } : { allowed: true };
  }

  read(target: ObjectRef): Promise<WorkloadManifest> {
    return this.#files.inTurn(async () => checkManifest((await this.#fresh(target)).healthCheck));
  }

  patch(target: ObjectRef, operations: PatchOperation[], { dryRun }: { dryRun: boolean }): Promise<PatchResult> {
    return this.#files.inTurn(async () => {
      const held = await this.#fresh(target);
      const manifest = applyPatch(checkManifest(held.healthCheck), operations);
      const rewrites = await rewritesFor(held, settingsIn(manifest), this.#versions);
      if (!dryRun) await this.#write(rewrites);
      return { manifest, warnings: [] };
    });
  }

  async #fresh(target: ObjectRef): Promise<HeldCheck> {
    for (const file of this.#files.checks.byUid.get(target.uid)?.files ?? []) await this.#files.refreshFile(file);
    const held = this.#files.checks.byUid.get(target.uid);
    if (!held) throw notFound(target);
    return held;
  }

  /** A check and its group may be in two files. If the second cannot be written, the first is put back. */
  async #write([rewrite, ...rest]: Rewrite[]): Promise<void> {
    if (!rewrite) return;
    const [before, after] = rewrite;
    await replaceFile(before, after.bytes);
    try {
      await this.#write(rest);
    } catch (error) {
      await replaceFile(after, before.bytes);
      throw error;
    }
    this.#versions.add(before.text, after.text);
    this.#files.put(after);
  }
}

function notFound({ name }: ObjectRef): ProbedeckError {
  return new ProbedeckError('not-found', `${name} is not in these files.`);
}

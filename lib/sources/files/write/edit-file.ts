import { applySplices, type Entry, type FileProblem, type Splice } from '../../../formats/format';
import { TOO_LONG } from '../../../formats/hcl/parse';
import { TOO_EXPANDED, TOO_LARGE } from '../../../formats/yaml/limits';
import { ProbedeckError } from '../../../model/api/errors';
import { isJsonObject, sameJson, valueAt, type JsonObject } from '../../../model/collections/json';
import type { Manifest } from '../../../model/kubernetes/manifest';
import { encodeLike } from '../../text';
import { MAX_FILE_BYTES, parseFile, type ManifestFile } from '../read/manifest-file';
import type { FileObject } from '../read/read-objects';

const SIZE_LIMITS = [TOO_LONG, TOO_LARGE, TOO_EXPANDED];

export interface ObjectEdit {
  entry: Entry;
  /** What the entry is to read as. */
  written: JsonObject;
  splices: Splice[];
}

/** `before` is `written` as it was understood. Only what differs from that is taken from `after`. */
function carryOver(written: unknown, before: unknown, after: unknown): unknown {
  if (before === after || sameJson(before, after)) return written;
  if (Array.isArray(written) && Array.isArray(before) && Array.isArray(after)) {
    if (before.length === after.length)
      return after.map((item, index) => carryOver(written[index], before[index], item));
    return after.map((item: unknown) => (written[before.findIndex((old) => sameJson(old, item))] as unknown) ?? item);
  }
  if (!isJsonObject(written) || !isJsonObject(before) || !isJsonObject(after)) return after;
  const keys = [...new Set([...Object.keys(written), ...Object.keys(after)])];
  const entries = keys.map((key) => [
    key,
    carryOver(valueAt(written, [key]), valueAt(before, [key]), valueAt(after, [key])),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Throws "locked" where the file's format has no safe edit. */
export function editObject({ entry, manifest }: FileObject, after: Manifest): ObjectEdit {
  const written = carryOver(entry.manifest, manifest, after) as JsonObject;
  return { entry, written, splices: entry.edit(written) };
}

/** Throws where the text is too long to be read again, which no other way of making the edit would help. */
export async function withText(file: ManifestFile, text: string): Promise<ManifestFile> {
  const tooLarge = (reason: string): ProbedeckError =>
    new ProbedeckError('rejected', `${file.name} was not changed. With this edit, ${reason}.`);
  const bytes = encodeLike(file.bytes, text);
  if (bytes.length > MAX_FILE_BYTES) throw tooLarge(`it is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB, so split it`);
  const edited = await parseFile(file, bytes);
  const overLimit = ({ reading }: ManifestFile): FileProblem[] =>
    reading.problems.filter(({ reason }) => SIZE_LIMITS.includes(reason));
  const problem = overLimit(edited)[overLimit(file).length];
  if (problem) throw tooLarge(problem.reason);
  return edited;
}

/** Whether the edited file reads as before, but for the entries that are meant to read otherwise. */
export function readsAs(file: ManifestFile, edited: ManifestFile, meant: Map<Entry, JsonObject>): boolean {
  const [{ entries, problems }, result] = [file.reading, edited.reading];
  return (
    result.problems.length === problems.length &&
    result.entries.length === entries.length &&
    entries.every((entry, index) => sameJson(result.entries[index]?.manifest, meant.get(entry) ?? entry.manifest))
  );
}

/** The file as it would be after the edits. Nothing is written. */
export async function editFile(file: ManifestFile, edits: readonly ObjectEdit[]): Promise<ManifestFile> {
  const splices = edits.flatMap((edit) => edit.splices);
  const edited = await withText(file, applySplices(file.text, splices));
  if (readsAs(file, edited, new Map(edits.map(({ entry, written }) => [entry, written])))) return edited;
  const line = edits[0]?.entry.lineOf([]);
  throw new ProbedeckError(
    'locked',
    `Probedeck cannot edit the object at line ${line} of ${file.name} without changing something else. Edit it by hand.`,
  );
}

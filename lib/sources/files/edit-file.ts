import { applySplices, type Entry, type Splice } from '../../formats/format';
import { ProbedeckError } from '../../model/errors';
import { isJsonObject, sameJson, valueAt, type JsonObject } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { encodeLike } from '../text';
import { parseFile, type ManifestFile } from './manifest-file';
import type { FileObject } from './read-objects';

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

/** The file with this text, if that reads as the edits meant it to, and otherwise as before. */
export async function readBack(
  file: ManifestFile,
  text: string,
  edits: readonly ObjectEdit[],
): Promise<ManifestFile | null> {
  const edited = await parseFile(file, encodeLike(file.bytes, text));
  const [{ entries, problems }, result] = [file.reading, edited.reading];
  const meant = new Map(edits.map(({ entry, written }) => [entry, written]));
  const isAsMeant =
    result.problems.length === problems.length &&
    result.entries.length === entries.length &&
    entries.every((entry, index) => sameJson(result.entries[index]?.manifest, meant.get(entry) ?? entry.manifest));
  return isAsMeant ? edited : null;
}

/** The file as it would be after the edits. Nothing is written. */
export async function editFile(file: ManifestFile, edits: readonly ObjectEdit[]): Promise<ManifestFile> {
  const text = applySplices(
    file.text,
    edits.flatMap(({ splices }) => splices),
  );
  const edited = await readBack(file, text, edits);
  if (edited) return edited;
  const line = edits[0]?.entry.lineOf([]);
  throw new ProbedeckError(
    'locked',
    `The way ${file.name} is written from line ${line} on leaves no edit that would change this alone. Edit it by hand.`,
  );
}

import { sameJson } from '../../../model/collections/json';
import type { Manifest } from '../../../model/kubernetes/manifest';
import type { TextEdit } from '../../../model/files/text-edit';
import type { IndexedObject } from '../indexes/object-index';
import { readsAs, withText } from './edit-file';
import type { ManifestFile } from '../read/manifest-file';
import { textsWithout, type Region } from './text-edits';

const LINE_BREAK = /\r\n?|\n/g;

function startOfLine(text: string, line: number): number {
  let at = 1;
  if (line === at) return 0;
  for (const { index, 0: found } of text.matchAll(LINE_BREAK)) if (++at === line) return index + found.length;
  return text.length;
}

/** From the object's first line to the first line of the next, which it may end on. */
export function regionOf({ entry, file: { text, reading } }: IndexedObject): Region {
  const first = entry.lineOf([]);
  const next = reading.entries.slice(reading.entries.indexOf(entry)).find((other) => other.lineOf([]) > first);
  return { start: startOfLine(text, first), end: next ? startOfLine(text, next.lineOf([]) + 1) : text.length };
}

/** The file with the text that an edit replaced put back, if the object then reads as `after`, and all else as before. */
export async function restoreObject(
  indexed: IndexedObject,
  edit: TextEdit,
  after: Manifest,
): Promise<ManifestFile | undefined> {
  const { file, entry, placeUid } = indexed;
  for (const text of textsWithout(edit, file.text, regionOf(indexed))) {
    const restored = await withText(file, text);
    const own = restored.candidates.find(({ object }) => object?.placeUid === placeUid)?.object;
    if (own && sameJson(own.manifest, after) && readsAs(file, restored, new Map([[entry, own.entry.manifest]])))
      return restored;
  }
  return undefined;
}

import { applySplices } from '../../../formats/format';
import { editDocuments, readDocuments } from '../../../formats/yaml/documents';
import { readYaml } from '../../../formats/yaml/yaml-format';
import { ProbedeckError } from '../../../model/api/errors';
import { sameJson, valueAt, type FieldPath, type JsonObject } from '../../../model/collections/json';
import type { Excerpt } from '../render/excerpt';
import { toKeyPath, withKeys, type KeyWrite } from './key-tree';

/** Writes to the keys of some YAML in a file. */
export interface ExcerptEdit {
  excerpt: Excerpt;
  writes: readonly KeyWrite[];
}

function under(root: unknown, path: FieldPath, writes: readonly KeyWrite[]): unknown {
  const prefix = toKeyPath(root, path);
  return withKeys(
    root,
    writes.map((write) => ({ ...write, path: [...prefix, ...write.path] })),
  );
}

function editEntry(text: string, index: number, change: (value: unknown) => unknown): string {
  const { entries } = readYaml(text);
  const [entry, documents] = [entries[index], readDocuments(text)];
  // Only a whole document can begin or end empty.
  if (documents && documents.length <= 1 && (!entry || sameJson(documents[0], entry.manifest)))
    return applySplices(text, editDocuments(text, [change(documents[0] ?? {})]));
  const manifests = entries.map((each) => (each === entry ? change(each.manifest) : each.manifest));
  const edited = entry ? applySplices(text, entry.edit(manifests[index] as JsonObject)) : '';
  const readBack = readYaml(edited).entries.map(({ manifest }) => manifest);
  if (entry && sameJson(readBack, manifests)) return edited;
  throw new ProbedeckError('locked', 'The edit would change something else too.');
}

/** The file's text with the smallest edit that makes the writes. Throws "locked" where there is none. */
export function editExcerpt(text: string, { excerpt: { entry, path, inText }, writes }: ExcerptEdit): string {
  return editEntry(text, entry, (root) => {
    if (!inText) return under(root, path, writes);
    const value = editEntry(String(valueAt(root, path)), inText.entry, (inner) => under(inner, inText.path, writes));
    return under(root, path, [{ path: [], value }]);
  });
}

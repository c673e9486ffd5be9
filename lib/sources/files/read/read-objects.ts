import { createHash } from 'node:crypto';
import { parse } from 'node:path';
import type { Entry } from '../../../formats/format';
import { isHclEntry } from '../../../formats/hcl/hcl-entry';
import { messageOf } from '../../../model/api/errors';
import { formatPath, isJsonObject, valueAt, type JsonObject } from '../../../model/collections/json';
import type { Manifest } from '../../../model/kubernetes/manifest';
import type { SourceRecord } from '../../../model/kubernetes/records';
import type { Gap } from '../../../model/api/status';
import { adapterFor } from '../../../owners/registry';
import { PODS, type KindReader } from '../../kinds';
import { InvalidField, validateObject } from './validate-object';
import { gapIn } from '../gaps/file-gap';
import type { FoundFile } from './find-files';
import { isDumped, intendedKind, kindOf, lacksKind } from './kind-of';
import { withMisspellings, withNotes, withoutUnknownCounts } from './source-notes';

export interface FileObject {
  entry: Entry;
  /** Checked, without nulls, and with a name and a UID even if the file gives none. */
  manifest: Manifest;
  record: SourceRecord;
  dumped: boolean;
  /** Its own, whatever UID it claims: two dumps, or a pasted one, may claim the same. */
  placeUid: string;
}

/** An object that is shown, or reported, unless the other files show it to be a patch. */
export interface Candidate {
  entry: Entry;
  /** Its kind and name. */
  label: string;
  namespace: string;
  /** 0 if it lacks containers or an image, 1 if it lacks the selector that its kind requires, and otherwise 2. */
  completeness: number;
  object: FileObject | null;
  gap: Gap | null;
}

function textAt(object: JsonObject, key: string): string {
  const value = valueAt(object, ['metadata', key]);
  return typeof value === 'string' ? value : '';
}

function nameOf(object: JsonObject, file: FoundFile): string {
  return textAt(object, 'name') || textAt(object, 'generateName').replace(/[-.]$/, '') || parse(file.name).name;
}

function templatePathOf(kind: KindReader, object: JsonObject): readonly string[] | undefined {
  return kind === PODS || valueAt(object, ['spec', 'workloadRef']) ? undefined : adapterFor(kind)?.templatePath;
}

/** For an object that has no containers where they belong. */
function misplacesContainers(object: JsonObject): boolean {
  return !isDumped(object) && /"containers?":/i.test(JSON.stringify(object));
}

function completenessOf(object: JsonObject, templatePath: readonly string[] | undefined): number {
  if (!templatePath) return 2;
  const containers = valueAt(object, [...templatePath, 'spec', 'containers']);
  if (!containers && misplacesContainers(object)) return 2;
  if (!Array.isArray(containers) || !containers.every((container) => valueAt(container, ['image']))) return 0;
  return object.apiVersion === 'apps/v1' && !valueAt(object, ['spec', 'selector']) ? 1 : 2;
}

function readObject(kind: KindReader, entry: Entry, name: string, placeUid: string): FileObject | null {
  const { manifest: written } = entry;
  const templatePath = templatePathOf(kind, written);
  const containers = templatePath && [...templatePath, 'spec', 'containers'];
  if (containers && !valueAt(written, containers)) {
    if (misplacesContainers(written))
      throw new InvalidField(containers, `it has no ${formatPath(containers)}, so check the indentation`);
    // A patch has none to show, nor has an operator's ControllerRevision.
    return null;
  }
  if (/\{\{|\{%/.test(name))
    throw new InvalidField(['metadata', 'name'], 'it is an unrendered template, so render it first');
  const given = isJsonObject(written.metadata) ? written.metadata : {};
  const metadata = { ...given, name: given.name || name, uid: given.uid || placeUid };
  const known = isHclEntry(entry) ? withoutUnknownCounts(entry, templatePath) : written;
  const manifest = validateObject(kind, { ...known, metadata }, templatePath);
  const slim = kind.slim(manifest);
  if (!slim) return null;
  const dumped = isDumped(written);
  const noted = isHclEntry(entry) ? withNotes(slim, entry, templatePath) : slim;
  return { entry, manifest, record: dumped ? noted : withMisspellings(noted, written, templatePath), dumped, placeUid };
}

/** A broken object does not stop the others from being read. */
export function readObjects(file: FoundFile, entries: Entry[]): Candidate[] {
  const counts = new Map<string, number>();
  return entries.flatMap((entry): Candidate | [] => {
    const { manifest: written } = entry;
    const exact = kindOf(written);
    const kind = exact ?? intendedKind(written);
    if (!kind && !lacksKind(written)) return [];
    const name = nameOf(written, file);
    const label = `${kind?.kind ?? 'object'} ${name}`;
    const namespace = textAt(written, 'namespace') || 'default';
    const key = `${namespace}/${label}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    const candidate = {
      entry,
      label,
      namespace,
      completeness: completenessOf(written, kind && templatePathOf(kind, written)),
    };
    try {
      if (!kind) throw new InvalidField([], 'it has no "kind"');
      if (!exact)
        throw new InvalidField(['kind'], `it needs "apiVersion: ${kind.apiVersion}" and "kind: ${kind.kind}"`);
      // By its file, so that a change is never undone in another environment's copy.
      const placeUid = createHash('sha256')
        .update(`${file.path}\0${key}\0${counts.get(key)}`)
        .digest('hex');
      return { ...candidate, object: readObject(kind, entry, name, placeUid.slice(0, 32)), gap: null };
    } catch (error) {
      const problem = { line: entry.lineOf(error instanceof InvalidField ? error.path : []), reason: messageOf(error) };
      return { ...candidate, object: null, gap: gapIn(file.name, problem, label) };
    }
  });
}

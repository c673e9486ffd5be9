import { basename, dirname } from 'node:path';
import { isHcl } from '../../../formats/registry';
import { uidOf, type ObjectRef, type SourceRecord } from '../../../model/kubernetes/records';
import type { Gap } from '../../../model/api/status';
import { isTemplate } from '../read/file-roles';
import { patchDetector } from './partial-objects';
import type { ManifestFile } from '../read/manifest-file';
import { linkSameNameObjects, nameKey } from './same-name-objects';
import { omissionsOf, type Omissions, type ClassifiedFiles } from '../gaps/omissions';
import { isOverride, markOverridden } from './overrides';
import type { FileObject } from '../read/read-objects';
import type { PathFilter } from '../read/path-filter';
import { unknownSelectionTest, labelled } from './unknown-selectors';

/** An object with its file. Its UID is unique among all the files. */
export interface IndexedObject extends FileObject {
  file: ManifestFile;
  /** Why it cannot be edited. */
  locked: string | null;
}

export interface ObjectIndex extends Omissions {
  /** By UID. */
  objects: Map<string, IndexedObject>;
}

export interface IndexOptions {
  namespaces: readonly string[];
  /** The files that are read only through a rendering. */
  inputs: readonly ManifestFile[];
  pathFilter: PathFilter;
  /** A short name for a file, which does not depend on the working folder. */
  shortName(file: ManifestFile): string;
}

function refOf({ record }: FileObject): ObjectRef | null {
  return 'ref' in record ? record.ref : null;
}

export function hasContainers({ type }: SourceRecord): boolean {
  return type === 'pod' || type === 'workload';
}

function toIndexed(object: FileObject, file: ManifestFile): IndexedObject {
  const dump = `${file.name} is a dump from a cluster, so this object is read-only. Change it in the cluster, or in its manifest.`;
  return { ...object, file, locked: object.dumped ? dump : file.locked };
}

/** A repeat of one dumped object is that object again. Another that claims its UID was pasted from it. */
function withOwnUid(indexed: IndexedObject, earlier: IndexedObject | undefined): IndexedObject {
  const [ref, taken] = [refOf(indexed), earlier && refOf(earlier)];
  if (!ref || !taken || nameKey(ref) === nameKey(taken)) return indexed;
  return { ...indexed, record: { ...indexed.record, ref: { ...ref, uid: indexed.placeUid } } as SourceRecord };
}

/** Where an expression may or may not match, a pod's labels count as unknown, and so do its Services. */
function markUnknownLabels(objects: IndexedObject[]): void {
  const services = objects.flatMap(({ record, file }) =>
    record.type === 'service' ? labelled(record, dirname(file.path)) : [],
  );
  const isSelectionUnknown = unknownSelectionTest(services);
  for (const { record, file } of objects) {
    if (
      record.type !== 'workload' ||
      !record.template.traits ||
      !isSelectionUnknown(labelled(record, dirname(file.path)))
    )
      continue;
    record.template = { ...record.template, traits: { ...record.template.traits, labels: null } };
  }
}

/** The objects of all the files, without the patches. */
export function indexObjects(found: readonly ManifestFile[], options: IndexOptions): ObjectIndex {
  const { namespaces, pathFilter } = options;
  const isOnlySearched = ({ name, rendered }: ManifestFile): boolean =>
    !rendered && isTemplate(name) && !pathFilter.isNamed(name);
  const all = found.filter((file) => !isOnlySearched(file));
  const files = all.filter((file) => !isOverride(file));
  const mayPatch = new Set(files.filter(({ name }) => !isHcl(basename(name))));
  const isPatch = patchDetector([...mayPatch, ...options.inputs].flatMap(({ candidates }) => candidates));
  const partial: ClassifiedFiles['partial'] = [];

  const objects = new Map<string, IndexedObject>();
  const gaps: Gap[] = [];
  for (const file of files) {
    for (const candidate of file.candidates) {
      const { namespace, object, gap } = candidate;
      const wanted = namespaces.length === 0 || namespaces.includes(namespace) || object?.record.type === 'node';
      if (!wanted) continue;
      if (mayPatch.has(file) && !file.rendered && isPatch(candidate)) {
        if (object ?? gap) partial.push({ file, candidate });
        continue;
      }
      if (gap) gaps.push(gap);
      if (!object) continue;
      const indexed = withOwnUid(toIndexed(object, file), objects.get(uidOf(object.record)));
      objects.set(uidOf(indexed.record), indexed);
    }
  }
  const shortNames = new Map(
    files.map((file) => [file, file.rendered?.rendering.target.environment ?? options.shortName(file)]),
  );
  linkSameNameObjects([...objects.values()], ({ file }) => shortNames.get(file) ?? file.name);
  // What a cluster would not patch, such as a Job, is text like any other here.
  for (const { record, locked } of objects.values()) if (record.type === 'workload') record.locked = locked;
  markUnknownLabels([...objects.values()]);
  markOverridden([...objects.values()], all);
  const hasDumpedWorkloads = [...objects.values()].some(({ dumped, record }) => dumped && hasContainers(record));
  const templates = found.filter(isOnlySearched);
  return {
    objects,
    ...omissionsOf({ ...options, files: all, templates, objectGaps: gaps, partial, hasDumpedWorkloads }),
  };
}

import { basename, dirname } from 'node:path';
import { isHcl } from '../../../formats/registry';
import { uidOf, type ObjectRef, type SourceRecord } from '../../../model/kubernetes/records';
import type { Gap } from '../../../model/api/status';
import { isTemplate } from '../read/file-roles';
import { patchDetector, type Patch } from '../overlays/kustomize-patches';
import type { ManifestFile } from '../read/manifest-file';
import { linkNamesakes, nameKey } from './same-name-objects';
import { omissionsOf, type Omissions, type Sorted } from '../gaps/omissions';
import { isOverride, markOverlaid } from '../overlays/overlays';
import type { FileObject } from '../read/read-objects';
import type { Scope } from '../read/path-filter';
import { doubtAbout, labelled } from './unknown-selectors';

/** An object as it is shown: one of a kind, whatever the other files hold. */
export interface Held extends FileObject {
  file: ManifestFile;
  /** Why it cannot be edited. */
  locked: string | null;
}

export interface Catalog extends Omissions {
  /** By UID. */
  objects: Map<string, Held>;
}

export interface CatalogOptions {
  namespaces: readonly string[];
  patches: readonly Patch[];
  scope: Scope;
  /** A short name for a file, which does not depend on the working folder. */
  shortName(file: ManifestFile): string;
}

function refOf({ record }: FileObject): ObjectRef | null {
  return 'ref' in record ? record.ref : null;
}

export function hasContainers({ type }: SourceRecord): boolean {
  return type === 'pod' || type === 'workload';
}

function hold(object: FileObject, file: ManifestFile): Held {
  const dump = `${file.name} holds this as a dump from a cluster, which is read-only. Change it in the cluster, or in its manifest.`;
  return { ...object, file, locked: object.dumped ? dump : file.locked };
}

/** A repeat of one dumped object is that object again. Another that claims its UID was pasted from it. */
function withOwnUid(held: Held, earlier: Held | undefined): Held {
  const [ref, taken] = [refOf(held), earlier && refOf(earlier)];
  if (!ref || !taken || nameKey(ref) === nameKey(taken)) return held;
  return { ...held, record: { ...held.record, ref: { ...ref, uid: held.placeUid } } as SourceRecord };
}

/** Where an expression may or may not match, a pod's labels count as unknown, and so do its Services. */
function doubtLabels(objects: Held[]): void {
  const services = objects.flatMap(({ record, file }) =>
    record.type === 'service' ? labelled(record, dirname(file.path)) : [],
  );
  const isInDoubt = doubtAbout(services);
  for (const { record, file } of objects) {
    if (record.type !== 'workload' || !record.template.traits || !isInDoubt(labelled(record, dirname(file.path))))
      continue;
    record.template = { ...record.template, traits: { ...record.template.traits, labels: null } };
  }
}

/** What the files hold between them, less the patches. */
export function catalogOf(found: readonly ManifestFile[], options: CatalogOptions): Catalog {
  const { namespaces, patches, scope } = options;
  const listed = new Set(patches.map(({ path }) => path));
  const isOnlySearched = ({ name }: ManifestFile): boolean => isTemplate(name) && !scope.isNamed(name);
  const all = found.filter((file) => !isOnlySearched(file));
  const files = all.filter((file) => !listed.has(file.path) && !isOverride(file));
  const mayPatch = new Set(files.filter(({ name }) => !isHcl(basename(name))));
  const isPatch = patchDetector([...mayPatch].flatMap(({ candidates }) => candidates));
  const partial: Sorted['partial'] = [];

  const objects = new Map<string, Held>();
  const gaps: Gap[] = [];
  for (const file of files) {
    for (const candidate of file.candidates) {
      const { namespace, object, gap } = candidate;
      const wanted = namespaces.length === 0 || namespaces.includes(namespace) || object?.record.type === 'node';
      if (!wanted) continue;
      if (mayPatch.has(file) && isPatch(candidate)) {
        if (object ?? gap) partial.push({ file, candidate });
        continue;
      }
      if (gap) gaps.push(gap);
      if (!object) continue;
      const held = withOwnUid(hold(object, file), objects.get(uidOf(object.record)));
      objects.set(uidOf(held.record), held);
    }
  }
  const shortNames = new Map(files.map((file) => [file, options.shortName(file)]));
  linkNamesakes([...objects.values()], ({ file }) => shortNames.get(file) ?? file.name);
  // What a cluster would not patch, such as a Job, is text like any other here.
  for (const { record, locked } of objects.values()) if (record.type === 'workload') record.locked = locked;
  doubtLabels([...objects.values()]);
  markOverlaid([...objects.values()], all, patches);
  const hasDumpedWorkloads = [...objects.values()].some(({ dumped, record }) => dumped && hasContainers(record));
  const templates = found.filter(isOnlySearched);
  return {
    objects,
    ...omissionsOf({ ...options, files: all, templates, objectGaps: gaps, partial, hasDumpedWorkloads }),
  };
}

import { isProbedeckError } from '../../model/api/errors';
import { probeKey, typesIn } from '../../model/probe/probe';
import { patchFields, type FieldWrite } from '../../owners/field-patch';
import type { IndexedObject } from '../../sources/files/indexes/object-index';
import type { ManifestFile } from '../../sources/files/read/manifest-file';
import { editFile, editObject, type ObjectEdit } from '../../sources/files/write/edit-file';
import type { ContainerEdit } from './file-containers';
import type { PendingEdits } from './pending-edits';

interface Edited {
  edit: ObjectEdit;
  containers: ContainerEdit[];
}

function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}

function writesOf({ template, probes }: ContainerEdit): FieldWrite[] {
  const container = template?.path ?? [];
  return typesIn(probes).map((type) => ({ part: type, path: [...container, probeKey(type)], value: probes[type] }));
}

/** Containers that share an anchor may be editable only together, and one that is not must not hold up the others. */
function editAsMany(object: IndexedObject, all: ContainerEdit[], pending: PendingEdits): Edited {
  const attempt = (containers: ContainerEdit[]): Edited => ({
    edit: editObject(object, patchFields(object.manifest, containers.flatMap(writesOf)).result),
    containers,
  });
  try {
    return attempt(all);
  } catch (error) {
    if (!isProbedeckError(error, 'locked')) throw error;
  }
  const possible: ContainerEdit[] = [];
  for (const container of all) {
    try {
      attempt([...possible, container]);
      possible.push(container);
    } catch (error) {
      pending.refuse(error, container.subject);
    }
  }
  return attempt(possible);
}

function withEdits(file: ManifestFile, some: Edited[]): Promise<ManifestFile> {
  return editFile(
    file,
    some.map(({ edit }) => edit),
  );
}

/** Finds the objects whose edits do not read back by halving, since each try parses the whole file. */
async function soundOnes(file: ManifestFile, some: Edited[], pending: PendingEdits): Promise<Edited[]> {
  try {
    await withEdits(file, some);
    return some;
  } catch (error) {
    if (some.length === 1) {
      pending.refuse(error);
      return [];
    }
  }
  const half = Math.ceil(some.length / 2);
  return [
    ...(await soundOnes(file, some.slice(0, half), pending)),
    ...(await soundOnes(file, some.slice(half), pending)),
  ];
}

async function editOne(
  file: ManifestFile,
  objects: [IndexedObject, ContainerEdit[]][],
  pending: PendingEdits,
): Promise<void> {
  // What was piped in cannot be written, and still has a diff.
  const locked = objects
    .map(([object]) => object)
    .filter((object) => object.locked && (object.dumped || file.stamp !== null));
  if (locked[0]?.locked) pending.problems.push(locked[0].locked);
  let results = objects
    .filter(([object]) => !locked.includes(object))
    .map(([object, containers]) => editAsMany(object, containers, pending))
    .filter(({ containers }) => containers.length > 0);
  if (results.length === 0) return;
  const after = await withEdits(file, results).catch(async (error: unknown) => {
    if (!isProbedeckError(error, 'locked')) throw error;
    results = await soundOnes(file, results, pending);
    return withEdits(file, results);
  });
  const earlier = results
    .flatMap(({ containers }) => containers)
    .flatMap(({ container, probes }) => typesIn(probes).map((type) => container.spec.probes[type]));
  const splices = results.flatMap(({ edit }) => edit.splices);
  const added = earlier.filter((probe) => !probe).length;
  await pending.add([{ before: file, after, splices, probes: earlier.length, added }]);
}

/** For containers that a file has as they are. A file that fails costs only itself. */
export async function editManifests(edits: readonly ContainerEdit[], pending: PendingEdits): Promise<void> {
  const byObject = new Map<IndexedObject, ContainerEdit[]>();
  for (const edit of edits.filter(({ rendered }) => !rendered)) {
    if (edit.template) append(byObject, edit.template.object, edit);
    else pending.problems.push(`Cannot change ${edit.subject}. These files do not hold its template.`);
  }
  const byFile = new Map<ManifestFile, [IndexedObject, ContainerEdit[]][]>();
  for (const object of byObject) append(byFile, object[0].file, object);
  for (const [file, objects] of byFile)
    await editOne(file, objects, pending).catch((error: unknown) => pending.refuse(error));
}

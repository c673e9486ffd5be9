import { folderOf, isNearerToSameName, nearestTo } from '../../../model/files/nearest-file';
import { groupOf, isRelated, type ObjectRef, type SourceRecord } from '../../../model/kubernetes/records';
import { groupBy } from '../../../model/collections/some';
import type { ManifestFile } from '../read/manifest-file';
import type { FileObject } from '../read/read-objects';

type IndexedObject = FileObject & { file: ManifestFile };

interface ObjectInFile {
  indexed: IndexedObject;
  ref: ObjectRef;
  file: string;
}

export function nameKey(ref: ObjectRef): string {
  return `${ref.namespace}/${groupOf(ref)}/${ref.kind}/${ref.name}`;
}

/** A manifest always has its file, so that a new object of the same name cannot take its identity. A dump needs it only if there are two. */
function identify(group: ObjectInFile[]): void {
  const dumps = group.filter(({ indexed }) => indexed.dumped).length;
  for (const member of group) {
    const { indexed, ref, file } = member;
    if (!indexed.dumped || dumps > 1)
      member.ref = { ...ref, copy: ref.uid, ...(indexed.file.stamp !== null && { file }) };
  }
}

function pointedAt(ref: ObjectRef, found: ObjectInFile | undefined): ObjectRef {
  const { copy, file } = found?.ref ?? {};
  return { ...ref, ...(copy && { copy }), ...(file && { file }) };
}

function foldersAbove(file: string): string[] {
  const folder = folderOf(file);
  return folder ? [folder, ...foldersAbove(folder.slice(0, -1))] : [''];
}

/** Gives each object its file, and points each reference at the nearest object of that name. */
export function linkSameNameObjects(objects: IndexedObject[], fileOf: (indexed: IndexedObject) => string): void {
  const all = objects.flatMap((indexed) =>
    'ref' in indexed.record ? { indexed, ref: indexed.record.ref, file: fileOf(indexed) } : [],
  );
  const groups = groupBy(all, ({ ref }) => nameKey(ref));
  groups.forEach(identify);
  const byName = new Map(groups.map((group) => [nameKey(group[0].ref), group]));
  const byUid = new Map(all.map((member) => [member.ref.uid, member]));
  const workloads = all.filter(({ indexed: { record } }) => record.type === 'workload' || record.type === 'pod');
  const workloadFiles = new Set(workloads.map(({ file }) => file));
  const withWorkloads = new Set([...workloadFiles].flatMap(foldersAbove));
  const scopeOf = ({ indexed, file }: ObjectInFile): string | undefined =>
    indexed.file.rendered && workloadFiles.has(file)
      ? file
      : foldersAbove(file).find((folder) => withWorkloads.has(folder));

  /** With two equally near, neither is chosen, since that would guess which file to write. */
  const named = (ref: ObjectRef, from: string): ObjectInFile | undefined => {
    const nearest = nearestTo(from, byName.get(nameKey(ref)) ?? [], ({ file }) => file);
    return nearest.length === 1 ? nearest[0] : undefined;
  };
  /** A pod whose ReplicaSet is missing goes in its Deployment's row. */
  const ownerOf = (owner: ObjectRef, from: string): ObjectInFile | undefined =>
    byUid.get(owner.uid) ??
    named(owner, from) ??
    (owner.kind === 'ReplicaSet'
      ? named({ ...owner, kind: 'Deployment', name: owner.name.replace(/-[^-]*$/, '') }, from)
      : undefined);

  for (const group of groups) {
    const sameNameFiles = group.map(({ file }) => file);
    for (const { indexed, ref, file } of group) {
      const record = { ...indexed.record, ref } as SourceRecord;
      if ('owner' in record && record.owner) record.owner = pointedAt(record.owner, ownerOf(record.owner, file));
      if (isRelated(record) && ref.file) record.scope = scopeOf({ indexed, ref, file });
      if (record.type === 'workload' && group.length > 1) record.sameNameFiles = sameNameFiles;
      if (record.type === 'workload' && record.templateRef) {
        const templateOwner = named(record.templateRef, file);
        if (templateOwner && !isNearerToSameName(templateOwner.file, file, sameNameFiles))
          record.templateRef = pointedAt(record.templateRef, templateOwner);
      }
      indexed.record = record;
    }
  }
}

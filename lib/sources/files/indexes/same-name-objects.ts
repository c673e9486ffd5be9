import { folderOf, goesWithNamesake, nearestTo } from '../../../model/files/nearest-file';
import { groupOf, isContext, type ObjectRef, type SourceRecord } from '../../../model/kubernetes/records';
import { groupBy } from '../../../model/collections/some';
import type { ManifestFile } from '../read/manifest-file';
import type { FileObject } from '../read/read-objects';

type Held = FileObject & { file: ManifestFile };

interface Placed {
  held: Held;
  ref: ObjectRef;
  file: string;
}

export function nameKey(ref: ObjectRef): string {
  return `${ref.namespace}/${groupOf(ref)}/${ref.kind}/${ref.name}`;
}

/** A manifest always has its file, so that no new namesake takes its place. A dump has it only beside another. */
function identify(namesakes: Placed[]): void {
  const dumps = namesakes.filter(({ held }) => held.dumped).length;
  for (const placed of namesakes) {
    const { held, ref, file } = placed;
    if (!held.dumped || dumps > 1) placed.ref = { ...ref, copy: ref.uid, ...(held.file.stamp !== null && { file }) };
  }
}

function pointedAt(ref: ObjectRef, found: Placed | undefined): ObjectRef {
  const { copy, file } = found?.ref ?? {};
  return { ...ref, ...(copy && { copy }), ...(file && { file }) };
}

function foldersAbove(file: string): string[] {
  const folder = folderOf(file);
  return folder ? [folder, ...foldersAbove(folder.slice(0, -1))] : [''];
}

/** Gives each object its file, and points each reference at the namesake that it means. */
export function linkNamesakes(objects: Held[], fileOf: (held: Held) => string): void {
  const all = objects.flatMap((held) =>
    'ref' in held.record ? { held, ref: held.record.ref, file: fileOf(held) } : [],
  );
  const groups = groupBy(all, ({ ref }) => nameKey(ref));
  groups.forEach(identify);
  const byName = new Map(groups.map((group) => [nameKey(group[0].ref), group]));
  const byUid = new Map(all.map((placed) => [placed.ref.uid, placed]));
  const workloads = all.filter(({ held: { record } }) => record.type === 'workload' || record.type === 'pod');
  const withWorkloads = new Set([...new Set(workloads.map(({ file }) => file))].flatMap(foldersAbove));

  /** Between two that are as near, to choose would be to guess which file to write. */
  const named = (ref: ObjectRef, from: string): Placed | undefined => {
    const nearest = nearestTo(from, byName.get(nameKey(ref)) ?? [], ({ file }) => file);
    return nearest.length === 1 ? nearest[0] : undefined;
  };
  /** A pod whose ReplicaSet is missing goes in its Deployment's row. */
  const ownerOf = (owner: ObjectRef, from: string): Placed | undefined =>
    byUid.get(owner.uid) ??
    named(owner, from) ??
    (owner.kind === 'ReplicaSet'
      ? named({ ...owner, kind: 'Deployment', name: owner.name.replace(/-[^-]*$/, '') }, from)
      : undefined);

  for (const group of groups) {
    const namesakes = group.map(({ file }) => file);
    for (const { held, ref, file } of group) {
      const record = { ...held.record, ref } as SourceRecord;
      if ('owner' in record && record.owner) record.owner = pointedAt(record.owner, ownerOf(record.owner, file));
      if (isContext(record) && ref.file) record.scope = foldersAbove(file).find((folder) => withWorkloads.has(folder));
      if (record.type === 'workload' && group.length > 1) record.namesakes = namesakes;
      if (record.type === 'workload' && record.templateRef) {
        const lender = named(record.templateRef, file);
        if (lender && !goesWithNamesake(lender.file, file, namesakes))
          record.templateRef = pointedAt(record.templateRef, lender);
      }
      held.record = record;
    }
  }
}

import { folderOf, isNearerToSameName, nearestTo } from '../model/files/nearest-file';
import type { RelatedRecord } from '../model/kubernetes/records';
import { groupBy } from '../model/collections/some';

/** Where a workload is written, and where the others of its name are. All empty in a cluster. */
export interface WorkloadFiles {
  file?: string;
  sameNameFiles?: readonly string[];
}

/** Files may hold several environments of one namespace. These are the records that go with the workload's own. */
export function ofSameEnvironment<Record extends RelatedRecord>(
  records: Record[],
  { file, sameNameFiles }: WorkloadFiles,
): Record[] {
  if (file === undefined) return records;
  const inScope = records.filter(
    ({ scope = '' }) => scope === file || (folderOf(scope) === scope && file.startsWith(scope)),
  );
  return groupBy(inScope, ({ ref }) => ref.name)
    .flatMap((alike) => nearestTo(file, alike, ({ ref }) => ref.file ?? ''))
    .filter(({ ref }) => !ref.file || !isNearerToSameName(ref.file, file, sameNameFiles));
}

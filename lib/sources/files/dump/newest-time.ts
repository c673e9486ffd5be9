import { valueAt, type JsonObject } from '../../../model/collections/json';
import { parseTime } from '../../slim/metadata';
import type { FileObject } from '../read/read-objects';

type Time = number | null | undefined;

/** In a quiet cluster, nothing else is recent. */
function conditionTimesIn(node: JsonObject): Time[] {
  const conditions = valueAt(node, ['status', 'conditions']);
  return (Array.isArray(conditions) ? conditions : [])
    .flatMap((condition) => ['lastHeartbeatTime', 'lastTransitionTime'].map((key) => valueAt(condition, [key])))
    .map((time) => (typeof time === 'string' ? parseTime(time) : null));
}

/** Never a deletionTimestamp, which is the end of a grace period and so lies in the future. */
function timesIn({ record, entry }: FileObject): Time[] {
  if (record.type === 'node') return conditionTimesIn(entry.manifest);
  if (record.type === 'event') return [record.lastAt];
  if (record.type !== 'pod') return 'createdAt' in record ? [record.createdAt] : [];
  const statuses = record.statuses.flatMap(({ startedAt, termination }) => [startedAt, termination?.finishedAt]);
  return [record.createdAt, record.readyChangedAt, ...statuses];
}

/** Null where nothing has a timestamp. */
export function newestTimeIn(objects: readonly FileObject[]): number | null {
  return objects.flatMap(timesIn).reduce<number>((newest, time) => Math.max(newest, time ?? 0), 0) || null;
}

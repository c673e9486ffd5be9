import { readSignal } from '../../model/probe/failure';
import { truncate } from '../../model/text/format';
import type { EventManifest } from '../../model/kubernetes/manifest';
import type { EventRecord } from '../../model/kubernetes/records';
import { MAX_MESSAGE_LENGTH, MAX_REASON_LENGTH, parseTime, readMetadata } from './metadata';

/** Null for an event that is neither about a pod nor about a failure to create one. */
export function slimEvent(event: EventManifest): EventRecord | null {
  const subject = event.involvedObject ?? event.regarding;
  if (!subject?.uid || (subject.kind !== 'Pod' && event.reason !== 'FailedCreate')) return null;
  const { ref, createdAt } = readMetadata({ apiVersion: 'v1', kind: 'Event' }, event);
  const reason = truncate(event.reason ?? '', MAX_REASON_LENGTH);
  const message = truncate(event.message ?? event.note ?? '', MAX_MESSAGE_LENGTH);
  const firstAt = parseTime(event.firstTimestamp ?? event.deprecatedFirstTimestamp ?? event.eventTime) ?? createdAt;
  return {
    type: 'event',
    uid: ref.uid,
    name: ref.name,
    subjectUid: subject.uid,
    creator: `${ref.namespace}/${subject.name?.slice(0, Math.max(0, subject.name.lastIndexOf('-'))) ?? ''}`,
    container: /^[^{]*\{(.+)\}$/.exec(subject.fieldPath ?? '')?.[1] ?? null,
    warning: event.type === 'Warning',
    reason,
    message,
    count: event.series?.count || event.count || event.deprecatedCount || 1,
    firstAt,
    lastAt:
      parseTime(event.series?.lastObservedTime ?? event.lastTimestamp ?? event.deprecatedLastTimestamp) ?? firstAt,
    signal: readSignal(reason, message),
  };
}

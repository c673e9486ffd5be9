import { basename, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ProbedeckError } from '../../model/errors';
import { listOf } from '../../model/format';
import type { SourceRecord } from '../../model/records';
import type { Gap, SourceStatus } from '../../model/status';
import type { Source } from '../source';
import { sourceKey } from '../source-key';
import { readFiles } from './read-files';
import { readRecords } from './read-records';

function timesIn(record: SourceRecord): (number | null | undefined)[] {
  if (record.type === 'node') return [];
  if (record.type === 'event') return [record.lastAt];
  if (record.type !== 'pod') return [record.createdAt];
  const statuses = record.statuses.flatMap(({ startedAt, termination }) => [startedAt, termination?.finishedAt]);
  return [record.createdAt, record.readyChangedAt, ...statuses];
}

function newestTime(records: SourceRecord[]): number {
  return records.flatMap(timesIn).reduce<number>((newest, time) => Math.max(newest, time ?? 0), 0);
}

/** A base and its overlay, or two environments in one folder, name the same object, and only one can be shown. */
function repeatDetector(): (record: SourceRecord, file: string) => Gap | null {
  const earlier = new Map<string, { record: SourceRecord; file: string }>();
  return (record, file) => {
    if (!('ref' in record)) return null;
    const { uid, kind, name } = record.ref;
    const hidden = earlier.get(uid);
    earlier.set(uid, { record, file });
    if (!hidden || isDeepStrictEqual(hidden.record, record)) return null;
    return { code: 'unreadable', message: `${kind} ${name} in ${hidden.file} is hidden by a later one in ${file}.` };
  };
}

/** Manifests, or a dump of a cluster, which is judged as of its newest timestamp. Read once, and never written. */
export async function openFiles(paths: string[], namespaces: string[]): Promise<Source> {
  const records: SourceRecord[] = [];
  const gaps: Gap[] = [];
  const repeatOf = repeatDetector();
  for await (const file of readFiles(paths)) {
    const read = readRecords(file);
    for (const { namespace, record } of read.records) {
      if (record.type !== 'node' && namespaces.length > 0 && !namespaces.includes(namespace)) continue;
      records.push(record);
      const repeat = repeatOf(record, file.name);
      if (repeat) gaps.push(repeat);
    }
    for (const message of read.problems) gaps.push({ code: 'unreadable', message });
  }

  const name = listOf(paths.map((path) => (path === '-' ? 'standard input' : basename(resolve(path)))));
  if (!records.some(({ type }) => type === 'pod' || type === 'workload')) {
    const where = namespaces.length > 0 ? `${name} for ${listOf(namespaces)}` : name;
    throw new ProbedeckError('bad-source', gaps[0]?.message ?? `There is no pod or workload in ${where}.`);
  }
  const hasEvents = records.some(({ type }) => type === 'event');
  if (!hasEvents && records.some((record) => record.type === 'pod' && record.statuses.length > 0)) {
    gaps.push({ code: 'not-watched', message: 'This dump holds no events, so probe failures cannot be shown.' });
  }

  const asOf = newestTime(records) || Date.now();
  const status: SourceStatus = {
    kind: 'files',
    name,
    user: null,
    state: 'snapshot',
    synced: true,
    staleSince: null,
    problem: null,
    gaps,
  };
  const key = sourceKey('files', ...paths.map((path) => resolve(path)));
  return {
    key,
    writer: null,
    finder: null,
    caller: null,
    kubeletMetrics: null,
    kubectlFlags: [],
    identity: () => ({ uid: null, address: key }),
    start(listener) {
      for (const record of records.splice(0)) listener.upsert(record);
      listener.statusChanged();
    },
    stop() {},
    status: () => status,
    now: () => asOf,
    locate: () => null,
    seesEvents: () => hasEvents,
    logTail: async () => ({ text: null, note: 'Files hold no logs.' }),
  };
}

import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { StoredCheck } from '../../model/health-check/target';
import type { Location } from '../../model/files/location';
import { probeKey, type ProbeType } from '../../model/probe/probe';
import type { ClusterIdentity, ObjectRef } from '../../model/kubernetes/records';
import type { Gap, SourceStatus } from '../../model/api/status';
import { messageOf } from '../../model/api/errors';
import type { Replica } from '../../model/kubernetes/workload';
import type { UserClient, LogOf, RawLog, Source, SourceListener, Writer } from '../source';
import { sourceKey } from '../source-key';
import type { ObjectIndex } from './indexes/object-index';
import { containerPathIn } from './read/container-path';
import { readDumpedLog } from './dump/dump-logs';
import { FileSet } from './file-set';
import { lineToEdit } from './render/locate/locate';
import { FilesWriter } from './write/files-writer';
import { newestTimeIn } from './dump/newest-time';

const POLL_MS = 1000;
/** However many files there are, looking at them takes no more than this share of the time. */
const POLL_SHARE = 0.1;
const NO_EVENTS: Gap = {
  code: 'not-watched',
  message: 'This dump has no events, so probe failures cannot be shown.',
};

interface Overview {
  hasEvents: boolean;
  hasRunningPods: boolean;
  newestTime: number;
}

function overviewOf({ objects }: ObjectIndex): Overview {
  const records = [...objects.values()].map(({ record }) => record);
  return {
    hasEvents: records.some(({ type }) => type === 'event'),
    hasRunningPods: records.some((record) => record.type === 'pod' && record.statuses.length > 0),
    newestTime: newestTimeIn([...objects.values()]) ?? Date.now(),
  };
}

/** Manifests, which are watched and edited, or a dump of a cluster, which is judged as of its newest timestamp. */
class FilesSource implements Source {
  readonly key: string;
  readonly context = null;
  readonly writer: Writer | null;
  readonly finder = null;
  readonly caller = null;
  readonly reviewer = null;
  readonly kubeletMetrics = null;
  readonly kubectlFlags = [];
  readonly #files: FileSet;
  readonly #isLive: boolean;
  #overview: Overview;
  #problem: string | null = null;
  #timer: NodeJS.Timeout | undefined;

  constructor(key: string, files: FileSet) {
    this.key = key;
    this.#files = files;
    this.#overview = overviewOf(files.objectIndex);
    const isEditable = [...files.objectIndex.objects.values()].some(
      ({ record, locked }) => record.type === 'workload' && !locked,
    );
    const hasTerraform = files.checks.byUid.size > 0 || files.checks.notes.length > 0;
    this.writer = isEditable || hasTerraform ? new FilesWriter(files) : null;
    this.#isLive = this.writer !== null || files.repositories.some(({ renderings }) => renderings.length > 0);
  }

  identity(): ClusterIdentity {
    return { uid: null, address: this.key };
  }

  /** Files have no per-user access. */
  clientFor(): UserClient {
    return this;
  }

  start(listener: SourceListener): void {
    const deliver = (before: ObjectIndex['objects']): void => {
      const { objectIndex } = this.#files;
      this.#overview = overviewOf(objectIndex);
      for (const uid of before.keys()) if (!objectIndex.objects.has(uid)) listener.remove(uid);
      for (const [uid, { record, file }] of objectIndex.objects) {
        const old = before.get(uid);
        // In a changed file, even a record that is the same may be on another line.
        if (
          old?.file.text !== file.text ||
          old.file.rendered !== file.rendered ||
          !isDeepStrictEqual(old.record, record)
        )
          listener.upsert(record);
      }
      listener.statusChanged();
    };
    this.#files.onChange = ({ objects }) => deliver(objects);
    deliver(new Map());
    if (this.#isLive) this.#pollAfter(POLL_MS, listener);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#files.onChange = () => {};
  }

  status(): SourceStatus {
    const { hasEvents, hasRunningPods } = this.#overview;
    return {
      kind: 'files',
      name: this.#files.name,
      user: null,
      state: this.#isLive ? 'live' : 'snapshot',
      synced: true,
      staleSince: null,
      problem: this.#problem,
      gaps: [
        ...this.unread(),
        ...this.#files.objectIndex.notes,
        ...this.#files.checks.notes,
        ...(hasRunningPods && !hasEvents ? [NO_EVENTS] : []),
      ],
    };
  }

  unread(): Gap[] {
    return [...this.#files.objectIndex.gaps, ...this.#files.objectIndex.unread];
  }

  async hasNamespace(name: string): Promise<boolean> {
    return [...this.#files.objectIndex.objects.values()].some(
      ({ record }) => 'ref' in record && record.ref.namespace === name,
    );
  }

  /** A dump's pods keep their own time even beside manifests, or all their failures would seem long past. */
  now(): number {
    return this.#isLive && !this.#overview.hasRunningPods ? Date.now() : this.#overview.newestTime;
  }

  locate(
    workload: ObjectRef,
    container: string,
    probe: ProbeType | null,
    fields: readonly string[] = [],
  ): Location | null {
    const indexed = this.#files.objectIndex.objects.get(workload.uid);
    if (!indexed) return null;
    const path = containerPathIn(indexed.manifest, workload, container) ?? [];
    const { rendered } = indexed.file;
    const object = rendered?.objects.get(indexed.entry);
    if (rendered && object) {
      const { file, line } = lineToEdit(rendered, object, path, probe, fields);
      return { file: this.#files.given.nameOf(file), line, environment: rendered.rendering.target.environment };
    }
    return {
      file: indexed.file.name,
      line: indexed.entry.lineOf(probe && path.length > 0 ? [...path, probeKey(probe)] : path),
      // Piped text has no file of its own to point to.
      ...(indexed.file.stamp === null && indexed.entry.template && { template: indexed.entry.template }),
    };
  }

  healthChecks(): StoredCheck[] {
    return [...this.#files.checks.byUid.values()].map(({ healthCheck }) => healthCheck);
  }

  watches(namespace: string): boolean {
    return this.#files.namespaces.length === 0 || this.#files.namespaces.includes(namespace);
  }

  seesEvents(): boolean {
    return this.#overview.hasEvents;
  }

  logTail(replica: Replica, of: LogOf): Promise<RawLog> {
    return readDumpedLog(this.#files.objectIndex.objects.get(replica.pod.ref.uid)?.file, replica, of);
  }

  #pollAfter(delay: number, listener: SourceListener): void {
    const poll = async (): Promise<void> => {
      const [began, before] = [performance.now(), this.#files.objectIndex];
      const problem = await this.#files.runExclusive(() => this.#files.refresh()).then(() => null, messageOf);
      if (!this.#timer) return;
      if (problem !== this.#problem) {
        this.#problem = problem;
        listener.statusChanged();
      }
      // The time that a change took to render must not delay the next one.
      const spent = this.#files.objectIndex === before ? performance.now() - began : 0;
      this.#pollAfter(Math.max(POLL_MS, spent / POLL_SHARE), listener);
    };
    this.#timer = setTimeout(() => void poll(), delay).unref();
  }
}

/** Each path is a file, a folder, or `-` for standard input. */
export async function openFiles(
  paths: string[],
  namespaces: string[],
  exclude?: string[],
  values?: string[],
): Promise<Source> {
  const key = sourceKey('files', ...paths.map((path) => resolve(path)));
  return new FilesSource(key, await FileSet.open(paths, namespaces, exclude, values));
}

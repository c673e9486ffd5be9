import {
  uidOf,
  type EventRecord,
  type NodeRecord,
  type PodRecord,
  type SourceRecord,
  type WorkloadRecord,
} from '../model/records';
import type { WorkloadContainer } from '../model/workload';
import { workloadKey } from './identity';
import { joinWorkload, type Members } from './join';
import { MultiMap } from './multimap';
import { homeOfPod, homeOfWorkload } from './ownership';

/**
 * Files records under their workload as they arrive, in any order, and remembers which workloads they touched.
 * The work for one record follows the size of its workload, never that of the cluster.
 */
export class Inventory {
  readonly #sourceKey: string;
  readonly #records = new Map<string, SourceRecord>();
  readonly #homes = new Map<string, string>();
  readonly #members = new MultiMap<string, string>();
  readonly #podsByOwner = new MultiMap<string, PodRecord>();
  readonly #eventsByPod = new MultiMap<string, EventRecord>();
  readonly #nodes = new Map<string, NodeRecord>();
  #changed = new Set<string>();

  constructor(sourceKey: string) {
    this.#sourceKey = sourceKey;
  }

  upsert(record: SourceRecord): void {
    const uid = uidOf(record);
    this.#unlink(uid);
    this.#records.set(uid, record);
    if (record.type === 'node') {
      this.#nodes.set(record.name, record);
      return;
    }
    if (record.type === 'event') {
      this.#eventsByPod.add(record.podUid, record);
      this.#touch(record.podUid);
      return;
    }
    if (record.type === 'pod' && record.owner) this.#podsByOwner.add(record.owner.uid, record);
    this.#file(record);
    this.#refilePodsOf(uid);
  }

  remove(uid: string): void {
    this.#unlink(uid);
    this.#refilePodsOf(uid);
  }

  /** The keys of the workloads that changed since the last call. */
  takeChanged(): Set<string> {
    const changed = this.#changed;
    this.#changed = new Set();
    return changed;
  }

  node(name: string): NodeRecord | undefined {
    return this.#nodes.get(name);
  }

  containersOf(key: string): WorkloadContainer[] {
    const members: Members = { workloads: [], pods: [] };
    for (const uid of this.#members.get(key)) {
      const record = this.#records.get(uid);
      if (record?.type === 'workload') members.workloads.push(record);
      if (record?.type === 'pod') members.pods.push({ record, events: this.#eventsByPod.get(uid) });
    }
    return joinWorkload(this.#sourceKey, members);
  }

  #unlink(uid: string): void {
    const record = this.#records.get(uid);
    if (!record) return;
    this.#records.delete(uid);
    if (record.type === 'node') {
      if (this.#nodes.get(record.name) === record) this.#nodes.delete(record.name);
      return;
    }
    if (record.type === 'event') {
      this.#eventsByPod.delete(record.podUid, record);
      this.#touch(record.podUid);
      return;
    }
    if (record.type === 'pod' && record.owner) this.#podsByOwner.delete(record.owner.uid, record);
    this.#unfile(uid);
  }

  #file(record: PodRecord | WorkloadRecord): void {
    const key = workloadKey(record.type === 'pod' ? homeOfPod(record, this.#ownerOf(record)) : homeOfWorkload(record));
    this.#homes.set(record.ref.uid, key);
    this.#members.add(key, record.ref.uid);
    this.#changed.add(key);
  }

  #unfile(uid: string): void {
    const key = this.#homes.get(uid);
    if (key === undefined) return;
    this.#homes.delete(uid);
    this.#members.delete(key, uid);
    this.#changed.add(key);
  }

  /** A pod's home depends on its owner's owner, which is known only once the owner has arrived. */
  #refilePodsOf(ownerUid: string): void {
    for (const pod of this.#podsByOwner.get(ownerUid)) {
      this.#unfile(pod.ref.uid);
      this.#file(pod);
    }
  }

  #ownerOf({ owner }: PodRecord): WorkloadRecord | undefined {
    const record = owner ? this.#records.get(owner.uid) : undefined;
    return record?.type === 'workload' ? record : undefined;
  }

  #touch(podUid: string): void {
    const key = this.#homes.get(podUid);
    if (key !== undefined) this.#changed.add(key);
  }
}

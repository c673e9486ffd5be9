import {
  isRelated,
  uidOf,
  type RelatedRecord,
  type EventRecord,
  type NodeRecord,
  type ObjectRef,
  type OwnerRecord,
  type PodRecord,
  type SourceRecord,
  type WorkloadRecord,
} from '../model/kubernetes/records';
import type { OwnerLink, WorkloadContainer } from '../model/kubernetes/workload';
import type { Operator } from '../owners/operator';
import { OPERATORS } from '../owners/operator-registry';
import type { ObjectLookup } from './owner-chain';
import { RelatedIndex, EVERY_NAMESPACE } from './related-index';
import { Dependencies } from './dependencies';
import { workloadKey } from './identity';
import { joinWorkload, type WorkloadRecords } from './join';
import { MultiMap } from '../model/collections/multimap';
import { workloadOfPod, topWorkloadOf } from './ownership';
import { shareWith } from './share';

/** The kinds that name their pods after themselves, and whose rollouts can be taken back. */
const POD_CREATORS = ['ReplicaSet', 'StatefulSet', 'DaemonSet'];

function relatedKey(namespace: string): string {
  return `related objects in ${namespace}`;
}

/**
 * Groups records by workload as they arrive, in any order, and remembers which workloads they touched.
 * The work for one record follows the size of its workload, never that of the cluster. For a Service or the like, it
 * follows the size of its namespace.
 */
export class Inventory {
  readonly #sourceKey: string;
  readonly #records = new Map<string, SourceRecord>();
  readonly #workloadKeys = new Map<string, string>();
  readonly #members = new MultiMap<string, string>();
  readonly #podsByOwner = new MultiMap<string, PodRecord>();
  readonly #eventsBySubject = new MultiMap<string, EventRecord>();
  readonly #eventsByCreator = new MultiMap<string, EventRecord>();
  readonly #nodes = new Map<string, NodeRecord>();
  readonly #byName = new Map<string, WorkloadRecord | OwnerRecord>();
  /** By the key of the object whose template they use. */
  readonly #templateUsers = new MultiMap<string, WorkloadRecord>();
  readonly #dependencies = new Dependencies();
  readonly #related = new RelatedIndex();
  readonly #operators: readonly Operator[];
  #changed = new Set<string>();
  /** Turned into workloads only when asked, so that a list of many Services costs no more than one. */
  readonly #changedNamespaces = new Set<string>();

  constructor(sourceKey: string, operators: readonly Operator[] = OPERATORS) {
    this.#sourceKey = sourceKey;
    this.#operators = operators;
  }

  upsert(fresh: SourceRecord): void {
    const uid = uidOf(fresh);
    const former = this.#records.get(uid);
    const record = shareWith(fresh, former ?? this.#similarTo(fresh));
    // Most writes, and nearly all of a second list, change nothing that is kept.
    if (record === former) return;
    this.#unlink(uid);
    this.#records.set(uid, record);
    if (isRelated(record)) return this.#indexRelated(record, 'add');
    if (record.type === 'node') {
      this.#nodes.set(record.name, record);
      return;
    }
    if (record.type === 'event') return this.#indexEvent(record, 'add');
    if (record.type !== 'pod') this.#index(record, 'add');
    if (record.type === 'owner') return;
    if (record.type === 'pod' && record.owner) this.#podsByOwner.add(record.owner.uid, record);
    this.#assign(record);
    this.#reassignPodsOf(uid);
  }

  remove(uid: string): void {
    this.#unlink(uid);
    this.#reassignPodsOf(uid);
  }

  /** The keys of the workloads that changed since the last call. */
  takeChanged(): Set<string> {
    const changed = this.#changed;
    for (const namespace of this.#changedNamespaces) {
      for (const key of this.#dependencies.dependentsOf(relatedKey(namespace))) changed.add(key);
    }
    this.#changedNamespaces.clear();
    this.#changed = new Set();
    return changed;
  }

  node(name: string): NodeRecord | undefined {
    return this.#nodes.get(name);
  }

  hasPods(key: string): boolean {
    return this.#members.get(key).some((uid) => this.#records.get(uid)?.type === 'pod');
  }

  containersOf(key: string): WorkloadContainer[] {
    const members: WorkloadRecords = { workloads: [], pods: [], events: [], deletedPodEvents: [] };
    for (const uid of this.#members.get(key)) {
      const record = this.#records.get(uid);
      const events = this.#eventsBySubject.get(uid);
      if (record?.type === 'pod') members.pods.push({ record, events });
      if (record?.type !== 'workload') continue;
      members.workloads.push(record);
      members.events.push(...events);
      members.deletedPodEvents.push(...this.#deletedPodEventsOf(record));
    }
    this.#dependencies.forget(key);
    // One that only lends its template to a Rollout is shown as that Rollout.
    if (members.pods.length === 0 && this.#templateUsers.get(key).length > 0) return [];
    const find = (ref: ObjectRef): OwnerLink['record'] => {
      this.#dependencies.add(key, ref.uid || workloadKey(ref));
      return this.find(ref);
    };
    const relatedTo: ObjectLookup['relatedTo'] = (ref, labels) => {
      for (const namespace of [ref.namespace, EVERY_NAMESPACE]) this.#dependencies.add(key, relatedKey(namespace));
      return this.#related.of(ref, labels, members.workloads[0]?.sameNameFiles);
    };
    return joinWorkload(this.#sourceKey, members, { operators: this.#operators, find, relatedTo });
  }

  /** By UID, or by name for a reference that has none. */
  find(ref: ObjectRef): OwnerLink['record'] {
    const record = ref.uid ? this.#records.get(ref.uid) : this.#byName.get(workloadKey(ref));
    return record?.type === 'workload' || record?.type === 'owner' ? record : null;
  }

  /** A record that is likely to repeat much of this one, which then need not be kept twice. */
  #similarTo(record: SourceRecord): SourceRecord | undefined {
    if (record.type === 'pod') return record.owner ? this.#podsByOwner.first(record.owner.uid) : undefined;
    return record.type === 'workload' && record.owner ? this.#records.get(record.owner.uid) : undefined;
  }

  #index(record: WorkloadRecord | OwnerRecord, action: 'add' | 'delete'): void {
    const key = workloadKey(record.ref);
    if (action === 'add') this.#byName.set(key, record);
    else if (this.#byName.get(key) === record) this.#byName.delete(key);
    for (const dependent of [key, record.ref.uid].flatMap((id) => this.#dependencies.dependentsOf(id))) {
      this.#changed.add(dependent);
    }
    if (record.type === 'owner' || !record.templateRef) return;
    this.#templateUsers[action](workloadKey(record.templateRef), record);
    this.#changed.add(workloadKey(record.templateRef));
  }

  #indexEvent(record: EventRecord, action: 'add' | 'delete'): void {
    this.#eventsBySubject[action](record.subjectUid, record);
    this.#eventsByCreator[action](record.creator, record);
    this.#touch(record.subjectUid);
    if (this.#records.has(record.subjectUid)) return;
    const [namespace = '', name = ''] = record.creator.split('/');
    for (const kind of POD_CREATORS) {
      const creator = this.#byName.get(workloadKey({ apiVersion: 'apps/v1', kind, namespace, name }));
      if (creator) this.#touch(creator.ref.uid);
    }
  }

  #deletedPodEventsOf({ ref: { kind, namespace, name } }: WorkloadRecord): EventRecord[] {
    const events = POD_CREATORS.includes(kind) ? this.#eventsByCreator.get(`${namespace}/${name}`) : [];
    return events.filter(({ subjectUid }) => !this.#records.has(subjectUid));
  }

  #indexRelated(record: RelatedRecord, action: 'add' | 'delete'): void {
    this.#related.index(record, action);
    this.#changedNamespaces.add(record.ref.namespace);
  }

  #unlink(uid: string): void {
    const record = this.#records.get(uid);
    if (!record) return;
    this.#records.delete(uid);
    if (isRelated(record)) return this.#indexRelated(record, 'delete');
    if (record.type === 'node') {
      if (this.#nodes.get(record.name) === record) this.#nodes.delete(record.name);
      return;
    }
    if (record.type === 'event') return this.#indexEvent(record, 'delete');
    if (record.type !== 'pod') this.#index(record, 'delete');
    else if (record.owner) this.#podsByOwner.delete(record.owner.uid, record);
    this.#unassign(uid);
  }

  #assign(record: PodRecord | WorkloadRecord): void {
    const key = workloadKey(
      record.type === 'pod' ? workloadOfPod(record, this.#ownerOf(record)) : topWorkloadOf(record),
    );
    this.#workloadKeys.set(record.ref.uid, key);
    this.#members.add(key, record.ref.uid);
    this.#changed.add(key);
  }

  #unassign(uid: string): void {
    const key = this.#workloadKeys.get(uid);
    if (key === undefined) return;
    this.#workloadKeys.delete(uid);
    this.#members.delete(key, uid);
    this.#changed.add(key);
  }

  /** A pod's workload depends on its owner's owner, which is known only once the owner has arrived. */
  #reassignPodsOf(ownerUid: string): void {
    for (const pod of this.#podsByOwner.get(ownerUid)) {
      this.#unassign(pod.ref.uid);
      this.#assign(pod);
    }
  }

  #ownerOf({ owner }: PodRecord): WorkloadRecord | undefined {
    const record = owner ? this.#records.get(owner.uid) : undefined;
    return record?.type === 'workload' ? record : undefined;
  }

  #touch(uid: string): void {
    const key = this.#workloadKeys.get(uid);
    if (key !== undefined) this.#changed.add(key);
  }
}

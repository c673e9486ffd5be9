import type { ListProgress } from '../../../model/api/status';
import { isJsonObject, valueAt } from '../../../model/collections/json';
import type { EventManifest, Manifest } from '../../../model/kubernetes/manifest';
import type { ObjectRef } from '../../../model/kubernetes/records';
import { PODS } from '../../kinds';
import { slimEvent } from '../../slim/event';
import { readMetadata } from '../../slim/metadata';
import type { ApiClient } from '../client/api-client';
import { collectionPath, objectPath } from '../client/api-paths';
import type { KindWatcher } from './kind-watcher';

/** More than a screen shows. Each takes about four requests. */
const MAX_WORKLOADS = 25;
const WORKLOADS_AT_ONCE = 4;
const MAX_PODS_OF_A_WORKLOAD = 100;
/** A ReplicaSet and its Deployment, or a Job and its CronJob. */
const MAX_OWNERS = 2;

interface Warning {
  pod: ObjectRef;
  at: number;
}

type Read = [watcher: KindWatcher, object: Manifest];

function hasMorePages({ read, total }: ListProgress): boolean {
  return read > 0 && read !== total;
}

/** It may select more than the owner does, which does no harm: a pod is joined by its owner reference. */
function selectorOf(owner: Manifest): string {
  const labels = valueAt(owner, ['spec', 'selector', 'matchLabels']);
  return Object.entries(isJsonObject(labels) ? labels : {})
    .map(([key, value]) => `${key}=${String(value)}`)
    .join(',');
}

/**
 * Reads the workloads whose pods have Warning events ahead of the first list of pods. That list goes by namespace, and
 * on a large cluster takes many seconds to reach a failing pod. Events are small, and come much sooner.
 */
export class EarlyReader {
  readonly #client: ApiClient;
  readonly #watchers: KindWatcher[];
  readonly #signal: AbortSignal;
  /** By the creator of the pod. The newest is kept, since an older one's pod may be gone. Null once it was taken. */
  readonly #warnings = new Map<string, Warning | null>();
  #started = 0;
  #running = 0;

  constructor(client: ApiClient, watchers: KindWatcher[], signal: AbortSignal) {
    this.#client = client;
    this.#watchers = watchers;
    this.#signal = signal;
  }

  noteEvent(manifest: EventManifest): void {
    const { type, involvedObject, metadata } = manifest;
    const event = type === 'Warning' && involvedObject?.kind === 'Pod' && slimEvent(manifest);
    if (!event) return;
    const known = this.#warnings.get(event.creator);
    if (known === null || (known && known.at >= event.lastAt)) return;
    const [namespace, name] = [metadata.namespace ?? '', involvedObject.name ?? ''];
    const pod = { apiVersion: PODS.apiVersion, kind: PODS.kind, namespace, name, uid: event.subjectUid };
    this.#warnings.set(event.creator, { pod, at: event.lastAt });
  }

  /** To be called when a list has moved on. */
  advance(): void {
    const pods = this.#watcherOf(PODS);
    if (!pods || pods.coverage().synced || this.#signal.aborted) return;
    // Where every list ends with its first page, none needs help.
    if (!this.#watchers.some((watcher) => hasMorePages(watcher.progress()))) return;
    while (this.#running < WORKLOADS_AT_ONCE && this.#started < MAX_WORKLOADS) {
      const pod = this.#takeNewest();
      if (!pod) return;
      if (pods.has(pod)) continue;
      this.#started++;
      this.#running++;
      void this.#readWorkloadOf(pod, pods)
        // The lists bring the same objects, and report what stands in their way.
        .catch(() => {})
        .then(() => {
          this.#running--;
          this.advance();
        });
    }
  }

  #takeNewest(): ObjectRef | undefined {
    let newest: [string, Warning] | undefined;
    for (const [creator, warning] of this.#warnings) {
      if (warning && warning.at > (newest?.[1].at ?? -Infinity)) newest = [creator, warning];
    }
    if (newest) this.#warnings.set(newest[0], null);
    return newest?.[1].pod;
  }

  /** All is handed over at once, so that the pod is not judged without its owner and its siblings. */
  async #readWorkloadOf(pod: ObjectRef, pods: KindWatcher): Promise<void> {
    const signal = this.#signal;
    const read: Read[] = [];
    let labelSelector = '';
    for (let ref: ObjectRef | null = pod; ref && read.length <= MAX_OWNERS;) {
      const watcher = this.#watcherOf(ref);
      if (!watcher) break;
      const { body }: { body: Manifest } = await this.#client.json({ path: objectPath(watcher.kind, ref), signal });
      read.push([watcher, body]);
      labelSelector = selectorOf(body) || labelSelector;
      ref = readMetadata(ref, body).owner;
    }
    if (labelSelector) {
      const query = { labelSelector, limit: MAX_PODS_OF_A_WORKLOAD };
      const path = collectionPath(PODS, pod.namespace);
      const { body } = await this.#client.json<{ items: Manifest[] }>({ path, query, signal });
      read.push(...body.items.map((item): Read => [pods, item]));
    }
    for (const [watcher, object] of read) watcher.offer(object);
  }

  #watcherOf({ apiVersion, kind }: Pick<ObjectRef, 'apiVersion' | 'kind'>): KindWatcher | undefined {
    return this.#watchers.find((watcher) => watcher.kind.apiVersion === apiVersion && watcher.kind.kind === kind);
  }
}

import AsyncLock from 'async-lock';
import type { BatchStore, StoredBatch, StoredItem } from '../../history/batch-store';
import { isInPlace } from '../../model/api/batch';
import { isProbedeckError, ProbedeckError } from '../../model/api/errors';
import { countOf } from '../../model/text/format';
import type { Actor } from '../../model/api/people';
import { isSome } from '../../model/collections/some';
import { probesAction } from '../actions/probes/probes-action';
import { probesRequest } from '../actions/probes/request';
import { namespacesOfBatch } from '../visibility';
import type { WriteOptions, WritePath, WritePathOptions } from '../write-path';
import { isGeneralFailure, refusalIn } from './failures';
import { nextMove, nextUndoMove, progressOf, type ItemProgress } from './pacing';

/** Files have no pods to wait for, so this only bounds how long a request to stop may have to wait. */
const FILES_AT_ONCE = 50;

const RETRY_MS = 10_000;
/** While the view is live, an item that fails this often in a row is at fault itself, and holds up no other. */
const MAX_TRIES = 6;

export interface BatchTools extends WritePathOptions {
  path: WritePath;
  batches: BatchStore;
  /** Whether people sign in to this server. */
  hasSignIn: boolean;
}

/** Its containers were checked against the actor's view when the batch was made. */
function senderOf({ state, actor, resumeActor, undoActor, identity }: StoredBatch): Actor {
  return { name: (state === 'undoing' ? undoActor : resumeActor) ?? actor, identity, canSee: () => true };
}

function endOf({ state, undoActor }: StoredBatch, all: ItemProgress[]): Pick<StoredBatch, 'state' | 'detail'> {
  if (state === 'running') return { state: 'done', detail: null };
  const kept = all.filter((progress) => isInPlace(progress.state)).length;
  if (kept === 0) return { state: 'undone', detail: `Undone by ${undoActor}.` };
  return {
    state: 'partly-undone',
    detail: `Undone by ${undoActor}, except for ${countOf(kept, 'change')} that could not be undone.`,
  };
}

/** Sends the items of every batch as their turns come. All it knows is in the store, so it goes on after a restart. */
export class BatchRunner {
  readonly #tools: BatchTools;
  readonly #lock = new AsyncLock();
  /** By batch. */
  readonly #retries = new Map<string, { tries: number; retryAt: number }>();

  constructor(tools: BatchTools) {
    this.#tools = tools;
  }

  /** Nothing of the batch is sent while the task runs. */
  exclusively<Result>(id: string, task: () => Promise<Result>): Promise<Result> {
    return this.#lock.acquire(id, task);
  }

  /** The ids of the batches that it has more to send of. */
  active(): string[] {
    const { source, batches } = this.#tools;
    const cluster = source.identity();
    return cluster ? batches.active(cluster, source.context) : [];
  }

  async run(): Promise<void> {
    for (const id of this.active()) {
      const isDue = (): boolean => this.#maySend() && Date.now() >= (this.#retries.get(id)?.retryAt ?? 0);
      while (isDue() && (await this.exclusively(id, () => this.#advance(id))));
    }
  }

  /** On a stale view, a workload that got worse would look healthy. */
  #maySend(): boolean {
    const { source, path } = this.#tools;
    const { state, kind } = source.status();
    return !path.refusal() && (state === 'live' || kind === 'files');
  }

  /** Resolves to whether it sent or skipped anything. */
  async #advance(id: string): Promise<boolean> {
    const { source, store, batches, lookup, hasSignIn } = this.#tools;
    const batch = batches.get(id);
    if (batch?.state !== 'running' && batch?.state !== 'undoing') return false;
    // A person's batch is left to a server that was set up to act as people.
    if (batch.identity && !hasSignIn) return false;
    // It is left to a server that can see what its changes do.
    if (batch.state === 'running' && !batch.items.every(({ edits }) => source.watches(edits[0].workload.namespace)))
      return false;
    const all = progressOf(batch, store.ofBatch(id));
    const atOnce = source.status().kind === 'files' ? FILES_AT_ONCE : batch.atOnce;
    const undoing = batch.state === 'undoing';
    const move = undoing ? nextUndoMove(all, atOnce, source.now()) : nextMove(all, atOnce, lookup);
    if (move.type !== 'send') {
      this.#update(batch, move.type === 'halt' ? { state: 'halted', ...move.why } : endOf(batch, all));
      return false;
    }

    for (const progress of move.items) {
      try {
        await (undoing ? this.#undo(batch, progress) : this.#apply(batch, progress));
        this.#retries.delete(id);
      } catch (error) {
        this.#noteFailure(batch, progress, error);
        return true;
      }
    }
    if (move.items.length > 0 && batch.detail !== null) this.#update(batch, { detail: null });
    return move.items.length > 0;
  }

  #noteFailure(batch: StoredBatch, { item, position }: ItemProgress, error: unknown): void {
    if (!isProbedeckError(error)) throw error;
    const tries = (this.#retries.get(batch.id)?.tries ?? 0) + 1;
    if (isGeneralFailure(error) && tries < MAX_TRIES) {
      this.#retries.set(batch.id, { tries, retryAt: Date.now() + RETRY_MS });
      this.#update(batch, { detail: `${item.target.kind} ${item.target.name} will be tried again. ${error.message}` });
      return;
    }
    this.#retries.delete(batch.id);
    const reason = isGeneralFailure(error) ? error.message : refusalIn(error);
    const refusal: Partial<StoredItem> = batch.state === 'undoing' ? { kept: reason } : { skipped: reason };
    this.#update(batch, { detail: null, items: batch.items.with(position, { ...item, ...refusal }) });
  }

  async #apply(batch: StoredBatch, { item, position }: ItemProgress): Promise<void> {
    const { id } = batch;
    const { path, lookup } = this.#tools;
    const requests = item.edits.flatMap(({ workload, container, probes, revision }) => {
      const known = lookup.byName(workload, container);
      return known ? probesRequest(known, { probes, baseRevision: revision }) : [];
    });
    if (!isSome(requests) || requests.length < item.edits.length) {
      throw new ProbedeckError('not-found', 'One of its containers no longer exists, or is no longer watched.');
    }
    await path.submit(
      senderOf(batch),
      { action: probesAction, requests },
      {
        confirm: item.risks.map(({ code }) => code),
        ...this.#asItem(batch, position),
        // So that two servers on one data folder cannot both send it.
        idempotency: { key: `${id}/${position}`, requestHash: id },
      },
    );
  }

  async #undo(batch: StoredBatch, { change, position }: ItemProgress): Promise<void> {
    const options = { confirm: true, ...this.#asItem(batch, position) };
    if (change) await this.#tools.path.undo(senderOf(batch), change, options);
  }

  /** Nothing is sent for a batch that another server has stopped, or otherwise changed, since it was read. */
  #asItem(batch: StoredBatch, position: number): WriteOptions {
    const lastCheck = (): void => {
      if (!this.#tools.batches.isCurrent(batch))
        throw new ProbedeckError('conflict', 'Another server changed this batch.');
    };
    return { batch: { id: batch.id, item: position }, lastCheck };
  }

  /** Dropped if the batch was changed meanwhile. The next round decides again. */
  #update(batch: StoredBatch, fields: Partial<StoredBatch>): void {
    if (this.#tools.batches.replace(batch, { ...batch, ...fields })) this.#tools.onChange(namespacesOfBatch(batch));
  }
}

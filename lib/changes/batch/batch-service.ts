import { randomUUID } from 'node:crypto';
import type { StoredBatch } from '../../history/batch-store';
import type { EnsurePolicy } from '../../model/api/audit';
import type { Batch, BatchPage, BatchState } from '../../model/api/batch';
import type { Risk } from '../../model/api/change';
import type { Access } from '../../model/api/container';
import { ProbedeckError } from '../../model/api/errors';
import type { Actor, Viewer } from '../../model/api/people';
import type { BatchQuery, BatchRequest, UndoRequest } from '../../model/api/requests';
import { uniqueBy } from '../../model/collections/some';
import { requireSameSource } from '../same-source';
import { hashOf } from '../request-hash';
import { namespacesOfBatch, seesBatch, visiblePage } from '../visibility';
import { confirmationRequired, keyReused } from '../refusals';
import { bulkEditOf } from './bulk-edits';
import { mapFew, refusalIn } from './failures';
import { revisionOfBatch, viewBatch, viewSummary, wordedFor } from './batch-view';
import { obstacleIn, progressOf, undoable, type ItemProgress } from './pacing';
import { previewBatch } from './preview';
import type { BatchRunner, BatchTools } from './runner';
import { requireAccess, batchAccess, type BatchCommand } from './access';

function requireState({ state }: StoredBatch, allowed: BatchState[], verb: string): void {
  if (!allowed.includes(state))
    throw new ProbedeckError('conflict', `This batch is ${state.replace('-', ' ')}, so it cannot be ${verb}.`);
}

/** Everything that a user can read or do with batches. */
export class BatchService {
  readonly runner: BatchRunner;
  readonly #tools: BatchTools;
  readonly #policy: EnsurePolicy;

  constructor(tools: BatchTools, runner: BatchRunner, policy: EnsurePolicy) {
    this.#tools = tools;
    this.#policy = policy;
    this.runner = runner;
  }

  async submit(actor: Actor, request: BatchRequest): Promise<Batch> {
    const { idempotencyKey: key, containerIds, action, dryRun } = request;
    if (key === undefined || dryRun) return this.#create(actor, request, null);
    const requestHash = hashOf([containerIds, action]);
    const earlier = (): Batch | undefined => {
      const found = this.#tools.batches.byIdempotencyKey(actor.name, key);
      if (found && found.idempotency?.requestHash !== requestHash) throw keyReused();
      return found && this.get(actor, found.id);
    };
    return this.runner.exclusively(`${actor.name} ${key}`, async () => {
      try {
        return earlier() ?? (await this.#create(actor, request, { key, requestHash }));
      } catch (error) {
        // Another server may have taken the key meanwhile.
        const theirs = earlier();
        if (theirs) return theirs;
        throw error;
      }
    });
  }

  get(viewer: Viewer, id: string): Batch {
    return this.#view(viewer, this.#stored(viewer, id));
  }

  list(viewer: Viewer, query: BatchQuery): BatchPage {
    const cluster = this.#tools.source.identity();
    const { page, next } = visiblePage(
      (before, most) => (cluster ? this.#tools.batches.list(cluster, before, most) : []),
      (batch) => seesBatch(viewer, cluster, batch),
      query,
    );
    return { batches: page.map((batch) => viewSummary(viewer, batch, this.#progress(batch))), next };
  }

  /** What was sent stays, and is still followed. */
  stop(actor: Actor, id: string): Promise<Batch> {
    return this.#update(actor, id, 'stop', async (batch) => {
      requireState(batch, ['running', 'stopped'], 'stopped');
      return { state: 'stopped', detail: `Stopped by ${actor.name}.` };
    });
  }

  /** What has got worse or stalled so far does not hold it up again. */
  resume(actor: Actor, id: string, { confirm }: Pick<UndoRequest, 'confirm'>): Promise<Batch> {
    return this.#update(actor, id, 'resume', async (batch) => {
      requireState(batch, ['halted', 'stopped', 'running'], 'resumed');
      const worse = this.#progress(batch).map((progress) => obstacleIn(progress, this.#tools.lookup));
      const reasons = worse.flatMap((why) => (why ? wordedFor(actor, batch, why) : []));
      if (!confirm) this.#askAbout(reasons.map((message) => ({ code: 'got-worse', message })));
      const items = batch.items.map((item, position) => ({
        ...item,
        excused: item.excused || Boolean(worse[position]),
      }));
      return { state: 'running', detail: null, resumeActor: actor.name, ...this.#sender(actor), items };
    });
  }

  /** Sends no more, and undoes all that was sent. */
  undo(actor: Actor, id: string, { confirm }: Pick<UndoRequest, 'confirm'>): Promise<Batch> {
    return this.#update(actor, id, 'undo', async (batch) => {
      if (batch.state === 'undoing' || batch.state === 'undone') return {};
      if (!confirm)
        this.#askAbout(
          (await mapFew(undoable(this.#progress(batch)), (each) => this.#risksOfUndo(actor, each))).flat(),
        );
      const items = batch.items.map((item) => ({ ...item, kept: null }));
      return { state: 'undoing', detail: null, undoActor: actor.name, ...this.#sender(actor), items };
    });
  }

  /** To resume it takes the same permissions. */
  async mayUndo(actor: Actor, id: string): Promise<Access> {
    const { path } = this.#tools;
    const [batch, readOnly] = [this.#stored(actor, id), path.refusal()];
    if (readOnly) return { allowed: false, reason: readOnly };
    return batchAccess(actor, path.connected(actor.identity).writer, batch, 'undo');
  }

  /** The rest of a batch goes out as whoever last resumed or undid it, and through their context. */
  #sender({ identity }: Actor): Pick<StoredBatch, 'identity' | 'context'> {
    return { identity, context: this.#tools.source.context };
  }

  #askAbout(own: Risk[]): void {
    const risks = [...this.#tools.contextRisks, ...own];
    if (risks.length > 0) throw confirmationRequired(uniqueBy(risks, ({ message }) => message));
  }

  async #risksOfUndo(actor: Actor, { change }: ItemProgress): Promise<Risk[]> {
    try {
      return (change && (await this.#tools.path.undo(actor, change, { dryRun: true }))?.risks) ?? [];
    } catch (error) {
      // It is refused again in its turn, and the reason is recorded then.
      refusalIn(error);
      return [];
    }
  }

  async #create(actor: Actor, request: BatchRequest, idempotency: StoredBatch['idempotency']): Promise<Batch> {
    const { source, path, batches, onChange } = this.#tools;
    const { cluster } = path.connected(actor.identity);
    if (!source.status().synced) throw new ProbedeckError('unreachable', 'The cluster is still being read. Try again.');
    const action = bulkEditOf(request.action, this.#policy);
    const { items, skipped } = await previewBatch(this.#tools, actor, request.containerIds, action);
    const batch: StoredBatch = {
      id: randomUUID(),
      cluster,
      context: source.context,
      actor: actor.name,
      createdAt: source.now(),
      title: action.title,
      state: request.dryRun ? 'previewed' : 'running',
      detail: null,
      testRoutes: [],
      atOnce: request.atOnce,
      items: items.map(({ item }) => item),
      skipped,
      resumeActor: null,
      undoActor: null,
      identity: actor.identity,
      idempotency,
    };
    if (request.dryRun) {
      const dryRuns = items.map(({ dryRun }, item) => ({ ...dryRun, batch: { id: batch.id, item } }));
      return viewBatch(source.key, actor, batch, progressOf(batch, dryRuns));
    }

    if (request.baseRevision !== undefined && request.baseRevision !== revisionOfBatch(batch)) {
      throw new ProbedeckError(
        'conflict',
        'Some of these workloads changed since the preview. Preview the batch again.',
      );
    }
    if (items.length === 0) throw new ProbedeckError('no-change', `No container would change. ${skipped[0]?.reason}`);
    if (!request.confirm) this.#askAbout(batch.items.flatMap(({ risks }) => risks));
    batches.add(batch);
    onChange(namespacesOfBatch(batch));
    return this.#view(actor, batch);
  }

  async #update(
    actor: Actor,
    id: string,
    verb: BatchCommand,
    decide: (batch: StoredBatch) => Promise<Partial<StoredBatch>>,
  ): Promise<Batch> {
    const { path, batches, onChange } = this.#tools;
    const { writer } = path.connected(actor.identity);
    return this.runner.exclusively(id, async () => {
      // Decided again if another server has changed it meanwhile.
      for (;;) {
        const batch = this.#stored(actor, id);
        requireAccess(await batchAccess(actor, writer, batch, verb));
        const updated = { ...batch, ...(await decide(batch)) };
        if (!batches.replace(batch, updated)) continue;
        onChange(namespacesOfBatch(batch));
        return this.#view(actor, updated);
      }
    });
  }

  #stored(viewer: Viewer, id: string): StoredBatch {
    const batch = this.#tools.batches.get(id);
    if (!batch || !seesBatch(viewer, this.#tools.source.identity(), batch))
      throw new ProbedeckError('not-found', 'There is no batch with this id.');
    requireSameSource(this.#tools.source, batch, 'batch');
    return batch;
  }

  #progress(batch: StoredBatch): ItemProgress[] {
    return progressOf(batch, this.#tools.store.ofBatch(batch.id));
  }

  #view(viewer: Viewer, batch: StoredBatch): Batch {
    return viewBatch(this.#tools.source.key, viewer, batch, this.#progress(batch));
  }
}

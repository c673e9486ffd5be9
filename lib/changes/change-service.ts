import { createHash, randomUUID } from 'node:crypto';
import type { ChangeStore } from '../history/change-store';
import type { StoredChange } from '../history/stored-change';
import type { Change, ChangePage } from '../model/change';
import type { Access, SavedLog } from '../model/container';
import { ProbedeckError } from '../model/errors';
import { canonicalJson } from '../model/json';
import type { Actor, Viewer } from '../model/people';
import { isSameCluster, type ClusterIdentity } from '../model/records';
import type { ChangeQuery, ChangeRequest, UnblockRequest, UndoRequest } from '../model/requests';
import { lockOf } from '../owners/lock';
import type { Source, Writer } from '../sources/source';
import { viewChange } from './change-view';
import { Follower } from './follower';
import { editIntent, undoIntent } from './intent';
import { KeyedQueue } from './keyed-queue';
import type { Lookup } from './lookup';
import { replicasWorthALog, saveOldLogs } from './old-logs';
import { planStep, type StepRequest } from './plan';
import { sendChange } from './sender';
import { unblockAccess, unblockChange } from './unblock';

export interface ChangeServiceOptions {
  source: Source;
  store: ChangeStore;
  lookup: Lookup;
  /** Why no change may be made, if none may. */
  readOnly: string | null;
  onChange(): void;
}

function isVisible(viewer: Viewer, { steps }: StoredChange): boolean {
  return steps.every(({ target }) => viewer.canSee(target.namespace));
}

function idempotencyOf({
  idempotencyKey: key,
  containerId,
  probes,
  dryRun,
}: ChangeRequest): StoredChange['idempotency'] {
  if (key === undefined || dryRun) return null;
  return {
    key,
    requestHash: createHash('sha256')
      .update(canonicalJson([containerId, probes]))
      .digest('hex'),
  };
}

/** The one way in which anything is written: plan, dry run, confirm, record, apply, follow, undo. */
export class ChangeService {
  readonly follower: Follower;
  readonly #options: ChangeServiceOptions;
  /** One write to a target at a time, so that the second click of two finds the first one's result. */
  readonly #queue = new KeyedQueue();
  readonly #sending = new Set<string>();

  constructor(options: ChangeServiceOptions) {
    this.#options = options;
    this.follower = new Follower({ ...options, isSending: (id) => this.#sending.has(id) });
  }

  async access(viewer: Viewer, containerId: string): Promise<Access> {
    const { container } = this.#options.lookup.byId(viewer, containerId);
    const reason = this.#options.readOnly ?? lockOf(container);
    return reason ? { allowed: false, reason } : this.#connected().writer.access(container.workload.ref);
  }

  async submit(actor: Actor, request: ChangeRequest): Promise<Change> {
    this.#connected();
    const known = this.#options.lookup.byId(actor, request.containerId);
    const { workload, spec } = known.container;
    const lock = lockOf(known.container);
    if (lock) throw new ProbedeckError('locked', lock);

    const change = await this.#queue.run(workload.ref.uid, async () => {
      const idempotency = idempotencyOf(request);
      const earlier = idempotency && this.#options.store.byIdempotencyKey(actor.name, idempotency.key);
      if (earlier && earlier.idempotency?.requestHash !== idempotency?.requestHash) {
        throw new ProbedeckError('key-reused', 'This idempotencyKey was used for another change. Send a new one.');
      }
      const step = { target: workload.ref, container: spec.name, intent: editIntent(request), known };
      return earlier ?? this.#carryOut(actor, step, request, { idempotency, undoes: null });
    });
    return this.#view(change);
  }

  /** Answers with the change that was undone, or on a dry run with a preview of the undo. */
  async undo(actor: Actor, id: string, request: UndoRequest): Promise<Change> {
    const { cluster } = this.#connected();
    return this.#queue.run(this.#stored(actor, id).steps[0].target.uid, async () => {
      const change = this.#stored(actor, id);
      const [step] = change.steps;
      if (!isSameCluster(change.cluster, cluster)) {
        throw new ProbedeckError(
          'other-cluster',
          'This change was made on another cluster. Connect to that one to undo it.',
        );
      }
      if (change.state === 'undone') return this.#view(change);
      if (step.state !== 'applied') {
        const why = step.state === 'failed' ? 'was never applied' : 'is not known to have been applied yet';
        throw new ProbedeckError('not-undoable', `This change ${why}, so there is nothing to undo.`);
      }
      const { target, container } = step;
      const known = this.#options.lookup.byName(target, container);
      const links = { idempotency: null, undoes: id };
      const undo = await this.#carryOut(actor, { target, container, intent: undoIntent(step), known }, request, links);
      return this.#view(request.dryRun ? undo : this.#stored(actor, id));
    });
  }

  async mayUnblock(viewer: Viewer, id: string): Promise<Access> {
    const change = this.#stored(viewer, id);
    const { readOnly } = this.#options;
    return readOnly
      ? { allowed: false, reason: readOnly }
      : unblockAccess({ ...this.#options, ...this.#connected() }, change);
  }

  async unblock(actor: Actor, id: string, request: UnblockRequest): Promise<Change> {
    const tools = { ...this.#options, ...this.#connected() };
    await this.#queue.run(this.#stored(actor, id).steps[0].target.uid, () =>
      unblockChange(tools, actor, this.#stored(actor, id), request),
    );
    this.#options.onChange();
    return this.get(actor, id);
  }

  savedLogs(viewer: Viewer, id: string): { logs: SavedLog[] } {
    return { logs: this.#options.store.logsOf(this.#stored(viewer, id).id) };
  }

  get(viewer: Viewer, id: string): Change {
    return this.#view(this.#stored(viewer, id));
  }

  list(viewer: Viewer, { limit, cursor, containerId }: ChangeQuery): ChangePage {
    const { source, store, lookup } = this.#options;
    const cluster = source.identity();
    if (!cluster) return { changes: [], next: null };
    const of = containerId === undefined ? undefined : lookup.byId(viewer, containerId).container;
    const container = of && { workload: of.workload.ref, name: of.spec.name };
    const found = store.list({ cluster, before: cursor, container }, limit + 1);
    const page = found.slice(0, limit);
    return {
      changes: page.filter((change) => isVisible(viewer, change)).map((change) => this.#view(change)),
      next: found.length > limit ? (page.at(-1)?.id ?? null) : null,
    };
  }

  async #carryOut(
    actor: Actor,
    request: Omit<StepRequest, 'unproved' | 'kubectlFlags'>,
    { dryRun, confirm }: UndoRequest,
    links: Pick<StoredChange, 'idempotency' | 'undoes'>,
  ): Promise<StoredChange> {
    const { source, store, onChange } = this.#options;
    const { writer, cluster } = this.#connected();
    const unproved = this.follower
      .followed()
      .flatMap(({ steps }) => steps)
      .find(({ target, container }) => target.uid === request.target.uid && container === request.container);
    const { step, operations, risks, warnings } = await planStep(writer, {
      ...request,
      unproved,
      kubectlFlags: source.kubectlFlags,
    });
    const change: StoredChange = {
      ...links,
      id: randomUUID(),
      cluster,
      actor: actor.name,
      createdAt: source.now(),
      state: 'previewed',
      detail: 'The API server accepted this in a dry run.',
      verdict: null,
      unblock: null,
      unblocked: [],
      risks,
      warnings,
      undoneBy: null,
      steps: [step],
    };
    if (dryRun) return change;
    if (risks.length > 0 && !confirm) {
      const reasons = risks.map(({ message }) => message).join(' ');
      throw new ProbedeckError('confirmation-required', `${reasons} Send confirm: true to go ahead.`, { risks });
    }
    this.#sending.add(change.id);
    try {
      const replicas = request.known ? replicasWorthALog(request.known) : [];
      return await sendChange(writer, store, change, operations, () => saveOldLogs(source, store, change.id, replicas));
    } finally {
      this.#sending.delete(change.id);
      onChange();
    }
  }

  #connected(): { writer: Writer; cluster: ClusterIdentity } {
    const { source, readOnly } = this.#options;
    if (readOnly || !source.writer) throw new ProbedeckError('read-only', readOnly ?? 'This source cannot be changed.');
    const cluster = source.identity();
    if (!cluster) throw new ProbedeckError('unreachable', source.status().problem ?? 'Still connecting. Try again.');
    return { writer: source.writer, cluster };
  }

  #stored(viewer: Viewer, id: string): StoredChange {
    const change = this.#options.store.get(id);
    if (!change || !isVisible(viewer, change))
      throw new ProbedeckError('not-found', 'There is no change with this id.');
    return change;
  }

  #view(change: StoredChange): Change {
    return viewChange(this.#options.source.key, change);
  }
}

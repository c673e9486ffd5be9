import { createHash, randomUUID } from 'node:crypto';
import type { ChangeStore } from '../history/change-store';
import type { StoredChange } from '../history/stored-change';
import { workloadKey } from '../inventory/identity';
import type { Change, ChangePage } from '../model/change';
import type { Access, ChangeAccess, SavedLog } from '../model/container';
import { ProbedeckError } from '../model/errors';
import { canonicalJson } from '../model/json';
import type { Actor, Viewer } from '../model/people';
import { isSameCluster, type ClusterIdentity } from '../model/records';
import type { ChangeQuery, ChangeRequest, UnblockRequest, UndoRequest } from '../model/requests';

import type { Source, Writer } from '../sources/source';
import { viewChange } from './change-view';
import { destinationFor } from './destination-for';
import { Follower } from './follower';
import { editIntent, undoIntent } from './intent';
import { KeyedQueue } from './keyed-queue';
import type { Lookup } from './lookup';
import { replicasWorthALog, saveOldLogs } from './old-logs';
import { planStep, type StepRequest } from './plan';
import { sendChange } from './sender';
import { Sentry } from './sentry';
import { takeBackOf } from './take-back';
import { unblockAccess, unblockChange } from './unblock';

const REVERTS_RAISED_FOR_MS = 24 * 60 * 60_000;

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
  direct,
  dryRun,
}: ChangeRequest): StoredChange['idempotency'] {
  if (key === undefined || dryRun) return null;
  return {
    key,
    requestHash: createHash('sha256')
      .update(canonicalJson([containerId, probes, direct === true]))
      .digest('hex'),
  };
}

/** The one way in which anything is written: plan, dry run, confirm, record, apply, follow, undo. */
export class ChangeService {
  readonly follower: Follower;
  readonly sentry: Sentry;
  readonly #options: ChangeServiceOptions;
  /** One write to a target at a time, so that the second click of two finds the first one's result. */
  readonly #queue = new KeyedQueue();
  readonly #sending = new Set<string>();

  constructor(options: ChangeServiceOptions) {
    this.#options = options;
    const following = { ...options, isSending: (id: string): boolean => this.#sending.has(id) };
    this.follower = new Follower(following);
    this.sentry = new Sentry(following);
  }

  async access(viewer: Viewer, containerId: string, { direct }: { direct?: boolean } = {}): Promise<ChangeAccess> {
    const { source, lookup, readOnly } = this.#options;
    const { control } = lookup.byId(viewer, containerId).container;
    if (readOnly) return { allowed: false, reason: readOnly };
    if (control.locked !== null) return { allowed: false, reason: control.locked };
    const destination = (direct && control.direct) || control.destination;
    const access = await this.#connected().writer.access(destination.target);
    const takeBack = await takeBackOf(source.finder, destination, { fresh: false });
    return takeBack ? { ...access, takeBack } : access;
  }

  async submit(actor: Actor, request: ChangeRequest): Promise<Change> {
    this.#connected();
    const known = this.#options.lookup.byId(actor, request.containerId);
    const { workload, spec } = known.container;
    const destination = destinationFor(known.container, request);
    const { target, site, operator } = destination;

    const change = await this.#queue.run(workloadKey(target), async () => {
      const idempotency = idempotencyOf(request);
      const earlier = idempotency && this.#options.store.byIdempotencyKey(actor.name, idempotency.key);
      if (earlier && earlier.idempotency?.requestHash !== idempotency?.requestHash) {
        throw new ProbedeckError('key-reused', 'This idempotencyKey was used for another change. Send a new one.');
      }
      const place = { target, site, workload: workload.ref, container: spec.name, operator: operator?.name ?? null };
      const step = { ...place, known, destination, intent: editIntent(known.container, destination, request) };
      return earlier ?? this.#carryOut(actor, step, request, { idempotency, undoes: null });
    });
    return this.#view(change);
  }

  /** Answers with the change that was undone, or on a dry run with a preview of the undo. */
  async undo(actor: Actor, id: string, request: UndoRequest): Promise<Change> {
    const { cluster } = this.#connected();
    return this.#queue.run(workloadKey(this.#stored(actor, id).steps[0].target), async () => {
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
      const known = this.#options.lookup.byName(step.workload, step.container);
      const { destination: usual, direct } = known?.container.control ?? {};
      // That an operator would have undone it anyway is no reason to ask.
      const found = [usual, direct].find((candidate) => candidate?.site === step.site);
      const destination = found ? { ...found, overruledBy: null } : undefined;
      const links = { idempotency: null, undoes: id };
      const undo = await this.#carryOut(
        actor,
        { ...step, known, destination, intent: undoIntent(step) },
        request,
        links,
      );
      return this.#view(request.dryRun ? undo : this.#stored(actor, id));
    });
  }

  async mayUndo(viewer: Viewer, id: string): Promise<Access> {
    const [{ target }] = this.#stored(viewer, id).steps;
    const { readOnly } = this.#options;
    return readOnly ? { allowed: false, reason: readOnly } : this.#connected().writer.access(target);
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
    await this.#queue.run(workloadKey(this.#stored(actor, id).steps[0].target), () =>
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
    const container = of && {
      workload: of.workload.ref,
      name: of.spec.name,
      site: of.control.destination?.site ?? null,
    };
    const found = store.list({ cluster, before: cursor, container }, limit + 1);
    const page = found.slice(0, limit);
    return {
      changes: page.filter((change) => isVisible(viewer, change)).map((change) => this.#view(change)),
      next: found.length > limit ? (page.at(-1)?.id ?? null) : null,
    };
  }

  /** Those that were taken back lately, and that nobody has answered with another change. */
  reverts(viewer: Viewer): { changes: Change[] } {
    const { source, store } = this.#options;
    const cluster = source.identity();
    const found = cluster ? store.revertedSince(cluster, source.now() - REVERTS_RAISED_FOR_MS) : [];
    return { changes: found.filter((change) => isVisible(viewer, change)).map((change) => this.#view(change)) };
  }

  async #carryOut(
    actor: Actor,
    request: Omit<StepRequest, 'unproved' | 'reached'>,
    { dryRun, confirm }: UndoRequest,
    links: Pick<StoredChange, 'idempotency' | 'undoes'>,
  ): Promise<StoredChange> {
    const { source, store, lookup, onChange } = this.#options;
    const { writer, cluster } = this.#connected();
    const unproved = this.follower
      .followed()
      .flatMap(({ steps }) => steps)
      .find(({ site }) => site === request.site);
    const reached = lookup.atSite(request.site);
    const { step, operations, risks, warnings } = await planStep(source, writer, { ...request, reached, unproved });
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
      reverted: null,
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

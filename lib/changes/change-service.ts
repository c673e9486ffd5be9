import type { StoredChange } from '../history/stored-change';

import type { Change, ChangePage } from '../model/api/change';
import type { Access, ChangeAccess, SavedLog } from '../model/api/container';
import { ProbedeckError } from '../model/api/errors';
import { checkId } from '../model/health-check/target';
import { ALL_NAMESPACES, type Actor, type Viewer } from '../model/api/people';
import type { ObjectRef } from '../model/kubernetes/records';
import { whyResourcesLocked } from '../model/kubernetes/resources-owner';
import { whyNoRollback } from '../model/kubernetes/revisions';
import type { AccessQuery, ChangeQuery, ChangeRequest, UnblockRequest, UndoRequest } from '../model/api/requests';
import { templateControlOf } from '../owners/control';
import type { StepRequest } from './actions/action';
import { intentOf } from './actions/intent';
import { viewChange } from './change-view';
import type { ChangeIntent } from './planning/plan';
import { requireSameSource, whyOtherSource } from './same-source';
import { hashOf } from './request-hash';
import { UNRECORDED } from './sending/send-change';
import { forecastRevert } from './planning/revert-forecast';
import { markUndone } from './transitions';
import { unblockAccess, unblockChange } from './following/unblock';
import { seesChange, visiblePage } from './visibility';
import type { WriteOptions, WritePath, WritePathOptions } from './write-path';

const REVERTS_RAISED_FOR_MS = 24 * 60 * 60_000;

function idempotencyOf(request: ChangeRequest): StoredChange['idempotency'] {
  const { idempotencyKey: key, containerId, probes, resources, rollback, direct, dryRun } = request;
  if (key === undefined || dryRun) return null;
  return {
    key,
    requestHash: hashOf([containerId, probes ?? (resources ? { resources } : { rollback }), direct === true]),
  };
}

/** Everything that a user can read or do with single changes. */
export class ChangeService {
  readonly #path: WritePath;
  readonly #options: WritePathOptions;

  constructor(path: WritePath, options: WritePathOptions) {
    this.#path = path;
    this.#options = options;
  }

  async access(
    actor: Actor,
    containerId: string,
    { direct, action = 'probes' }: AccessQuery = {},
  ): Promise<ChangeAccess> {
    const { source, lookup } = this.#options;
    const readOnly = this.#path.refusal();
    const { container } = lookup.byId(actor, containerId);
    const control = action === 'probes' ? container.control : templateControlOf(container);
    const refusal =
      readOnly ??
      (action === 'rollback' ? whyNoRollback(container.workload) : null) ??
      (action === 'resources' ? whyResourcesLocked(container) : null);
    if (refusal) return { allowed: false, reason: refusal };
    if (control.locked !== null) return { allowed: false, reason: control.locked };
    const destination = (direct && control.direct) || control.destination;
    const { client, writer } = this.#path.connected(actor.identity);
    const access = await writer.access(destination.target);
    if (source.status().kind === 'files') return access;
    const takeBack = await forecastRevert(client.finder, destination, { fresh: false, container });
    return takeBack ? { ...access, takeBack } : access;
  }

  async submit(actor: Actor, request: ChangeRequest): Promise<Change> {
    const { lookup, auditor } = this.#options;
    this.#path.connected(actor.identity);
    const known = lookup.byId(actor, request.containerId);
    const options = { ...request, idempotency: idempotencyOf(request) };
    const change = await this.#path.submit(actor, intentOf(known, request), options);
    const [step] = change.steps;
    if (!request.dryRun || step.action !== 'probes') return this.#view(actor, change);
    return { ...this.#view(actor, change), findings: auditor.shift(known, step.after) };
  }

  /** For an action that another service builds. */
  async submitIntent<Request extends StepRequest>(
    actor: Actor,
    intent: ChangeIntent<Request>,
    options: WriteOptions,
  ): Promise<Change> {
    return this.#view(actor, await this.#path.submit(actor, intent, options));
  }

  /** Answers with the change that was undone, or on a dry run with a preview of the undo. */
  async undo(actor: Actor, id: string, request: UndoRequest): Promise<Change> {
    this.#path.connected(actor.identity);
    const change = this.madeHere(actor, id);
    const undo = await this.#path.undo(actor, change, request);
    if (!undo) return this.get(actor, id);
    if (request.dryRun) return this.#view(actor, undo);
    // Not read again: the undo is made even if that could not be recorded.
    const warnings = undo.warnings.includes(UNRECORDED) ? [...change.warnings, UNRECORDED] : change.warnings;
    return this.#view(actor, { ...markUndone(change, undo), warnings });
  }

  async mayUndo(actor: Actor, id: string): Promise<Access> {
    const change = this.#stored(actor, id);
    const reason = whyOtherSource(this.#options.source, change, 'change');
    return reason ? { allowed: false, reason } : this.mayWrite(actor, change.steps[0].target);
  }

  async mayWrite(actor: Actor, target: ObjectRef): Promise<Access> {
    const readOnly = this.#path.refusal();
    return readOnly ? { allowed: false, reason: readOnly } : this.#path.connected(actor.identity).writer.access(target);
  }

  async mayUnblock(actor: Actor, id: string): Promise<Access> {
    const change = this.#stored(actor, id);
    const reason = this.#path.refusal() ?? whyOtherSource(this.#options.source, change, 'change');
    if (reason) return { allowed: false, reason };
    return unblockAccess({ ...this.#options, ...this.#path.connected(actor.identity) }, change);
  }

  async unblock(actor: Actor, id: string, request: UnblockRequest): Promise<Change> {
    const tools = { ...this.#options, ...this.#path.connected(actor.identity) };
    const [{ target }] = this.madeHere(actor, id).steps;
    await this.#path.exclusively(target, () => unblockChange(tools, actor, this.#stored(actor, id), request));
    this.#options.onChange([target.namespace]);
    return this.get(actor, id);
  }

  savedLogs(viewer: Viewer, id: string): { logs: SavedLog[] } {
    const { namespace } = this.#stored(viewer, id).steps[0].target;
    if (viewer.canSee(namespace, 'logs')) return { logs: this.#options.store.logsOf(id) };
    throw new ProbedeckError('forbidden', `You may not read logs (pods/log) in ${namespace}.`);
  }

  get(viewer: Viewer, id: string): Change {
    return this.#view(viewer, this.#stored(viewer, id));
  }

  list(viewer: Viewer, { limit, cursor, containerId, healthCheckId }: ChangeQuery): ChangePage {
    const { source, store, lookup } = this.#options;
    const cluster = source.identity();
    if (!cluster) return { changes: [], next: null };
    const of = containerId === undefined ? undefined : lookup.byId(viewer, containerId).container;
    const container = of && {
      workload: of.workload.ref,
      name: of.spec.name,
      destinationId: of.control.destination?.id ?? null,
    };
    const check = source.healthChecks().find((each) => checkId(source.key, each) === healthCheckId);
    if (healthCheckId !== undefined && !check) return { changes: [], next: null };
    const outside = viewer.canSee(ALL_NAMESPACES)
      ? undefined
      : store.namespaces(cluster).filter((namespace) => !viewer.canSee(namespace));
    const { page, next } = visiblePage(
      (before, most) => store.list({ cluster, before, container, destinationId: check?.uid, outside }, most),
      (change) => seesChange(viewer, cluster, change),
      { cursor, limit },
    );
    return { changes: page.map((change) => this.#view(viewer, change)), next };
  }

  /** Those that were reverted recently, with no later change to the same container. */
  reverts(viewer: Viewer): { changes: Change[] } {
    const { source, store } = this.#options;
    const cluster = source.identity();
    // Whoever discards an edit of a file means to, and no failure follows from it.
    const found =
      cluster && source.status().kind !== 'files'
        ? store.revertedSince(cluster, source.now() - REVERTS_RAISED_FOR_MS)
        : [];
    const visible = found.filter((change) => seesChange(viewer, cluster, change));
    return { changes: visible.map((change) => this.#view(viewer, change)) };
  }

  /** The record of another source's change can be read, but its target must not be looked for in this one. */
  madeHere(viewer: Viewer, id: string): StoredChange {
    const change = this.#stored(viewer, id);
    requireSameSource(this.#options.source, change, 'change');
    return change;
  }

  #stored(viewer: Viewer, id: string): StoredChange {
    const { source, store } = this.#options;
    const change = store.get(id);
    if (!change || !seesChange(viewer, source.identity(), change))
      throw new ProbedeckError('not-found', 'There is no change with this id.');
    return change;
  }

  #view(viewer: Viewer, change: StoredChange): Change {
    return viewChange(this.#options.source.key, viewer, change);
  }
}

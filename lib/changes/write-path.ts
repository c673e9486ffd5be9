import { randomUUID } from 'node:crypto';
import AsyncLock from 'async-lock';
import type { ChangeStore } from '../history/change-store';
import { isContainerStep, type StoredChange } from '../history/stored-change';
import { workloadKey } from '../inventory/identity';
import { isInProgress, mayBePartlyReverted, type Risk } from '../model/api/change';
import { ProbedeckError } from '../model/api/errors';
import type { Actor, Identity } from '../model/api/people';
import { mapSome, type Some } from '../model/collections/some';
import { isSameCluster, type ClusterIdentity, type ObjectRef } from '../model/kubernetes/records';
import type { Source, UserClient, Writer } from '../sources/source';
import type { StepRequest } from './actions/action';
import { actionOf } from './actions/registry';
import type { ContainerLookup, FindingLookup, TuningLookup } from './lookup';
import { replicasToSaveLogsOf, saveLogs } from './sending/save-logs';
import { planChange, type ChangeIntent } from './planning/plan';
import type { ReadBack } from './sending/read-back';
import { confirmationRequired, keyReused } from './refusals';
import { sendChange } from './sending/send-change';
import { markPending } from './transitions';
import { OptimisticLock } from './sending/optimistic-lock';
import { otherNamespacesReached } from './visibility';

export interface WritePathOptions {
  source: Source;
  store: ChangeStore;
  lookup: ContainerLookup;
  auditor: FindingLookup;
  tunings: TuningLookup;
  /** Why no change may be made, if none may. */
  readOnly: string | null;
  /** The risks that every write in this context has, whatever its target. */
  contextRisks: Risk[];
  onChange(namespaces: string[]): void;
}

export interface WriteOptions extends Partial<Pick<StoredChange, 'idempotency' | 'batch'>> {
  dryRun?: boolean;
  /** All its risks are accepted, or those with these codes. */
  confirm?: boolean | Risk['code'][];
  /** Throws to cancel the change. Nothing is written to the database between this and the change's record. */
  lastCheck?(): void;
}

/** The one way in which anything is written, whatever the action: plan, dry run, confirm, record, send. */
export class WritePath {
  readonly #options: WritePathOptions;
  readonly #readBack: ReadBack;
  readonly #queue = new AsyncLock();
  readonly #sending = new Set<string>();

  constructor(options: WritePathOptions, readBack: ReadBack) {
    this.#options = options;
    this.#readBack = readBack;
  }

  /** Whether this process is still waiting for the response to the change's patch. */
  isSending(changeId: string): boolean {
    return this.#sending.has(changeId);
  }

  /** Why no change can be made, whatever its target. */
  refusal(): string | null {
    return this.#options.readOnly ?? this.#options.store.problem;
  }

  /** What writes with this person's permissions, or with null the server's. Throws why nothing can be written just now. */
  connected(identity: Identity | null): { client: UserClient; writer: Writer; cluster: ClusterIdentity } {
    const { source, readOnly } = this.#options;
    const client = source.clientFor(identity);
    if (readOnly || !client.writer) throw new ProbedeckError('read-only', readOnly ?? 'This source cannot be changed.');
    const cluster = source.identity();
    if (!cluster) throw new ProbedeckError('unreachable', source.status().problem ?? 'Still connecting. Try again.');
    return { client, writer: client.writer, cluster };
  }

  /** One write to a target at a time, so that the second click of two finds the first one's result. */
  exclusively<Result>(target: ObjectRef, task: () => Promise<Result>): Promise<Result> {
    return this.#queue.acquire(workloadKey(target), task);
  }

  submit<Request extends StepRequest>(
    actor: Actor,
    intent: ChangeIntent<Request>,
    options: WriteOptions,
  ): Promise<StoredChange> {
    return this.#withLock(intent.requests, options, async (lock) => {
      const { idempotency } = options;
      const earlier = idempotency && this.#options.store.byIdempotencyKey(actor.name, idempotency.key);
      if (earlier && earlier.idempotency?.requestHash !== idempotency?.requestHash) throw keyReused();
      if (earlier) return earlier;
      return this.#apply(actor, intent, { ...options, lock, undoes: null });
    });
  }

  /** Resolves to the undo, which is a change of its own, or to null for a change that was undone already. */
  async undo(actor: Actor, { id, steps }: StoredChange, options: WriteOptions): Promise<StoredChange | null> {
    const { store, lookup } = this.#options;
    const { cluster } = this.connected(actor.identity);
    return this.#withLock(steps, options, async (lock) => {
      const change = store.get(id);
      if (!change || !isSameCluster(change.cluster, cluster)) {
        const message = 'This change was made on another cluster, or to other files. Open that source to undo it.';
        throw new ProbedeckError('other-cluster', message);
      }
      if (change.state === 'undone') return null;
      const [first] = change.steps;
      if (first.state !== 'applied') {
        const why = first.state === 'failed' ? 'was never applied' : 'is not known to have been applied yet';
        throw new ProbedeckError('not-undoable', `This change ${why}, so there is nothing to undo.`);
      }
      const [action, partlyReverted] = [actionOf(first), mayBePartlyReverted(change)];
      const requests = mapSome(change.steps, (step) => action.undoRequest(step, { lookup, partlyReverted }));
      requests.reverse();
      return this.#apply(actor, { action, requests, restores: change.textEdits }, { ...options, lock, undoes: id });
    });
  }

  /** Starts again where another server came first, and so finds that server's result, as a second click does. */
  #withLock<Result>(
    steps: Some<Pick<StepRequest, 'target' | 'destinationId'>>,
    { dryRun }: WriteOptions,
    attempt: (lock: OptimisticLock) => Promise<Result>,
  ): Promise<Result> {
    const destinationIds = steps.map(({ destinationId }) => destinationId);
    return this.exclusively(steps[0].target, async () => {
      // An earlier change is read back with the server's own permissions.
      const { writer, cluster } = this.connected(null);
      for (;;) {
        const lock = new OptimisticLock(this.#options.store, cluster, destinationIds);
        try {
          if (!dryRun) await this.#readBack.requireNonePending(writer, cluster, destinationIds);
          return await attempt(lock);
        } catch (error) {
          if (!lock.isLost()) throw error;
        }
      }
    });
  }

  async #apply(
    actor: Actor,
    intent: ChangeIntent,
    options: WriteOptions & { lock: OptimisticLock; undoes: string | null },
  ): Promise<StoredChange> {
    const { source, store, lookup, tunings, contextRisks, onChange } = this.#options;
    const { dryRun, confirm, lastCheck, lock, undoes, idempotency = null, batch = null } = options;
    const { client, writer, cluster } = this.connected(actor.identity);
    const { requests, restores } = intent;
    const reached = requests.flatMap(({ destinationId }) => lookup.atDestination(destinationId));
    const alsoReaches = otherNamespacesReached(actor, requests[0].target, reached);
    const inProgress = store
      .followed(cluster, source.now())
      .filter(isInProgress)
      .flatMap(({ steps }) => steps.filter(isContainerStep));
    const { operations, ...plan } = await planChange(
      writer,
      { source, lookup, tunings, inProgress, finder: client.finder },
      intent,
    );
    const change: StoredChange = {
      ...plan,
      id: randomUUID(),
      cluster,
      context: source.context,
      actor: actor.name,
      identity: actor.identity,
      alsoReaches,
      createdAt: source.now(),
      state: 'previewed',
      detail:
        source.status().kind === 'files'
          ? 'The file can be edited this way.'
          : 'The API server accepted this in a dry run.',
      verdict: null,
      unblock: null,
      unblocked: [],
      reverted: null,
      idempotency,
      batch,
      undoes,
      undoneBy: null,
    };
    if (dryRun) return change;
    // A batch has asked about the context's risks, once for all its items.
    const asked = batch ? plan.risks : [...contextRisks, ...plan.risks];
    const risks = asked.filter(({ code }) => (Array.isArray(confirm) ? !confirm.includes(code) : !confirm));
    if (risks.length > 0) throw confirmationRequired(risks);

    // What cannot be recorded is not sent.
    const pending = markPending(change);
    lock.commit(pending, lastCheck);
    this.#sending.add(change.id);
    try {
      await saveLogs(
        { source, client, store },
        change.id,
        replicasToSaveLogsOf(requests.flatMap(({ known }) => known ?? [])),
      );
      return await sendChange({ source, writer, store }, pending, operations, restores);
    } finally {
      this.#sending.delete(change.id);
      onChange([change.steps[0].target.namespace]);
    }
  }
}

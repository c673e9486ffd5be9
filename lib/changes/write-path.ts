import { randomUUID } from 'node:crypto';
import AsyncLock from 'async-lock';
import type { ChangeStore } from '../history/change-store';
import type { StoredChange } from '../history/stored-change';
import { workloadKey } from '../inventory/identity';
import { isUnderWay, mayBePartlyReverted, type Risk } from '../model/api/change';
import { ProbedeckError } from '../model/api/errors';
import { isCheckRef } from '../model/health-check/target';
import type { Actor, Identity } from '../model/api/people';
import { isSameCluster, type ClusterIdentity, type ObjectRef } from '../model/kubernetes/records';
import type { ContainerEdit } from '../model/api/requests';
import { mapSome, type Some } from '../model/collections/some';
import type { TextEdit } from '../model/files/text-edit';
import type { UserClient, Source, Writer } from '../sources/source';
import { destinationFor } from './destination-for';
import { checkUndoIntent } from './health-check-steps';
import { editIntent, undoIntent } from './intent';
import type { FindingLookup, Lookup } from './lookup';
import { replicasWorthALog, saveOldLogs } from './old-logs';
import { planChange, type Known, type Step } from './plan';
import type { ReadBack } from './read-back';
import { sendChange } from './sender';
import { markPending } from './transitions';
import { Turn } from './turn';
import { otherNamespacesReached } from './visibility';

export interface WritePathOptions {
  source: Source;
  store: ChangeStore;
  lookup: Lookup;
  auditor: FindingLookup;
  /** Why no change may be made, if none may. */
  readOnly: string | null;
  /** The risks that every write has, whatever its target. */
  contextRisks: Risk[];
  onChange(namespaces: string[]): void;
}

export interface WriteOptions extends Partial<Pick<StoredChange, 'idempotency' | 'batch'>> {
  dryRun?: boolean;
  /** All its risks are accepted, or those with these codes. */
  confirm?: boolean | Risk['code'][];
  /** Throws to call the change off. Nothing is written to the database between this and the change's record. */
  lastCheck?(): void;
}

export interface Edit extends ContainerEdit {
  known: Known;
}

export function confirmationRequired(risks: Risk[]): ProbedeckError {
  const reasons = risks.map(({ message }) => message).join(' ');
  return new ProbedeckError('confirmation-required', `${reasons} Send confirm: true to go ahead.`, { risks });
}

export function keyReused(): ProbedeckError {
  return new ProbedeckError('key-reused', 'This idempotencyKey was used for another change. Send a new one.');
}

export function editStep({ known, ...edit }: Edit): Step {
  const { workload, spec } = known.container;
  const destination = destinationFor(known.container, edit);
  const { target, site, operator } = destination;
  const place = { target, site, workload: workload.ref, container: spec.name, operator: operator?.name ?? null };
  return { ...place, known, destination, intent: editIntent(known.container, destination, edit) };
}

/** The one way in which anything is written: plan, dry run, confirm, record, apply, follow, undo. */
export class WritePath {
  readonly #options: WritePathOptions;
  readonly #readBack: ReadBack;
  readonly #lock = new AsyncLock();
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

  /** What writes with this person's rights, or with null the server's. Throws why nothing can be written just now. */
  connected(identity: Identity | null): { agent: UserClient; writer: Writer; cluster: ClusterIdentity } {
    const { source, readOnly } = this.#options;
    const agent = source.clientFor(identity);
    if (readOnly || !agent.writer) throw new ProbedeckError('read-only', readOnly ?? 'This source cannot be changed.');
    const cluster = source.identity();
    if (!cluster) throw new ProbedeckError('unreachable', source.status().problem ?? 'Still connecting. Try again.');
    return { agent, writer: agent.writer, cluster };
  }

  /** One write to a target at a time, so that the second click of two finds the first one's result. */
  alone<Result>(target: ObjectRef, task: () => Promise<Result>): Promise<Result> {
    return this.#lock.acquire(workloadKey(target), task);
  }

  /** The edits must all go to one target. */
  async edit(actor: Actor, edits: Some<Edit>, options: WriteOptions): Promise<StoredChange> {
    return this.take(actor, mapSome(edits, editStep), options);
  }

  take(actor: Actor, steps: Some<Step>, options: WriteOptions): Promise<StoredChange> {
    return this.#inTurn(steps, options, async (turn) => {
      const { idempotency } = options;
      const earlier = idempotency && this.#options.store.byIdempotencyKey(actor.name, idempotency.key);
      if (earlier && earlier.idempotency?.requestHash !== idempotency?.requestHash) throw keyReused();
      return earlier ?? this.#carryOut(actor, steps, { ...options, turn, undoes: null });
    });
  }

  /** Resolves to the undo, which is a change of its own, or to null for a change that was undone already. */
  async undo(actor: Actor, { id, steps }: StoredChange, options: WriteOptions): Promise<StoredChange | null> {
    const { cluster } = this.connected(actor.identity);
    return this.#inTurn(steps, options, async (turn) => {
      const change = this.#options.store.get(id);
      if (!change || !isSameCluster(change.cluster, cluster)) {
        const message = 'This change was made on another cluster, or to other files. Open that source to undo it.';
        throw new ProbedeckError('other-cluster', message);
      }
      if (change.state === 'undone') return null;
      const [{ state }] = change.steps;
      if (state !== 'applied') {
        const why = state === 'failed' ? 'was never applied' : 'is not known to have been applied yet';
        throw new ProbedeckError('not-undoable', `This change ${why}, so there is nothing to undo.`);
      }
      const backwards = mapSome(change.steps, (step) => this.#undoStep(step, mayBePartlyReverted(change)));
      backwards.reverse();
      return this.#carryOut(actor, backwards, { ...options, turn, undoes: id, restores: change.textEdits });
    });
  }

  /** Begins again where another server came first, and so finds that one's result, as a second click does. */
  #inTurn<Result>(
    steps: Some<Pick<Step, 'target' | 'site'>>,
    { dryRun }: WriteOptions,
    attempt: (turn: Turn) => Promise<Result>,
  ): Promise<Result> {
    const sites = steps.map(({ site }) => site);
    return this.alone(steps[0].target, async () => {
      // What became of an earlier change is the server's own business.
      const { writer, cluster } = this.connected(null);
      for (;;) {
        const turn = new Turn(this.#options.store, cluster, sites);
        try {
          if (!dryRun) await this.#readBack.clear(writer, cluster, sites);
          return await attempt(turn);
        } catch (error) {
          if (!turn.isLost()) throw error;
        }
      }
    });
  }

  #undoStep(step: StoredChange['steps'][0], partlyReverted: boolean): Step {
    const known = this.#options.lookup.byName(step.workload, step.container);
    const { destination: usual, direct } = known?.container.control ?? {};
    const found = [usual, direct].find((candidate) => candidate?.site === step.site);
    // That an operator would have undone it anyway is no reason to ask.
    const destination = found ? { ...found, overruledBy: null } : undefined;
    const intent = isCheckRef(step.target) ? checkUndoIntent(step) : undoIntent(step, { partlyReverted });
    return { ...step, known, destination, intent };
  }

  async #carryOut(
    actor: Actor,
    steps: Some<Step>,
    options: WriteOptions & { turn: Turn; undoes: string | null; restores?: TextEdit[] },
  ): Promise<StoredChange> {
    const { source, store, lookup, onChange } = this.#options;
    const { dryRun, confirm, lastCheck, turn, undoes, restores, idempotency = null, batch = null } = options;
    const { agent, writer, cluster } = this.connected(actor.identity);
    const followed = store
      .followed(cluster, source.now())
      .filter(isUnderWay)
      .flatMap((change) => change.steps);
    const requests = mapSome(steps, (step) => ({
      ...step,
      reached: lookup.atSite(step.site),
      unproved: followed.find(({ site }) => site === step.site),
    }));
    const alsoReaches = otherNamespacesReached(actor, requests);
    const { operations, ...plan } = await planChange({ source, writer, finder: agent.finder }, requests, restores);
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
          ? 'The file can take this edit.'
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
    // A batch has asked about the standing ones, once for all its items.
    const asked = batch ? plan.risks : [...this.#options.contextRisks, ...plan.risks];
    const risks = asked.filter(({ code }) => (Array.isArray(confirm) ? !confirm.includes(code) : !confirm));
    if (risks.length > 0) throw confirmationRequired(risks);

    // What cannot be recorded is not sent.
    const pending = markPending(change);
    turn.take(pending, lastCheck);
    this.#sending.add(change.id);
    try {
      await saveOldLogs(
        { source, agent, store },
        change.id,
        replicasWorthALog(steps.flatMap(({ known }) => known ?? [])),
      );
      return await sendChange({ source, writer, store }, pending, operations, restores);
    } finally {
      this.#sending.delete(change.id);
      onChange([change.steps[0].target.namespace]);
    }
  }
}

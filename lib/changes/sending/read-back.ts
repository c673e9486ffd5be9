import { setTimeout } from 'node:timers/promises';
import type { ChangeStore } from '../../history/change-store';
import { isContainerStep, workloadOf, type StoredChange, type StoredStep } from '../../history/stored-change';
import { isProbedeckError, messageOf, ProbedeckError } from '../../model/api/errors';
import { formatSeconds } from '../../model/text/format';
import { everyContainer, type ClusterIdentity } from '../../model/kubernetes/records';
import { holds } from '../../owners/field-patch';
import type { Source, Writer } from '../../sources/source';
import { asRecorded } from '../actions/registry';
import { recordEvent } from './record-event';
import { readTarget } from '../planning/target';
import { isPending, markApplied, markFailed, markSuperseded, recordApplied, withWarning } from '../transitions';

/** By now the API server has either stored a patch or given up on it, and a file has long been written. */
const SETTLES_MS = { cluster: 75_000, files: 10_000 };
/** A change this young may be on its way from another server, which saves logs first. */
const IN_FLIGHT_MS = 5000;
const POLL_MS = 50;

interface ReadBackOptions {
  source: Source;
  store: ChangeStore;
  readOnly: string | null;
  onChange(namespaces: string[]): void;
}

async function look(writer: Writer, step: StoredStep): Promise<'applied' | 'absent' | 'gone' | 'unknown'> {
  try {
    const [workload, container] = [workloadOf(step), isContainerStep(step) ? step.container : null];
    if (step.state === 'applied' && workload.uid !== step.target.uid) await writer.read(workload);
    const { manifest, record } = await readTarget(writer, step.target);
    // A rollback may be what brings its container.
    if (
      step.action !== 'rollback' &&
      record.type === 'workload' &&
      !everyContainer(record.template).some(({ name }) => name === container)
    )
      return 'gone';
    const recorded = asRecorded(step, manifest);
    return step.edits.every(({ path, after }) => holds(recorded, path, after)) ? 'applied' : 'absent';
  } catch (error) {
    if (!isProbedeckError(error)) throw error;
    return ['not-found', 'recreated', 'conflict'].includes(error.code) ? 'gone' : 'unknown';
  }
}

/** Asks the source itself what became of a change. Nothing is sent twice. */
export class ReadBack {
  readonly #options: ReadBackOptions;
  readonly #firstMetAt = new Map<string, number>();

  constructor(options: ReadBackOptions) {
    this.#options = options;
  }

  /** Settles a patch whose response was lost, and a change that the cache does not show. */
  async settle(writer: Writer, change: StoredChange): Promise<void> {
    const { source, store, onChange } = this.#options;
    const [step] = change.steps;
    // Before the read: the patch may still land while a slow response is on its way here.
    const overdue = this.#ageOf(change) > SETTLES_MS[source.status().kind];
    // A patch is applied whole or not at all, so one step stands for them all.
    const found = await look(writer, step);
    if (found === 'gone') {
      const { kind, name } = workloadOf(step);
      const detail = `${kind} ${name}, or the part of it that was changed, no longer exists.`;
      store.replace(change, markSuperseded(change, detail));
    } else if (found === 'applied' && isPending(change)) {
      await this.#adopt(markApplied(source, change));
    } else if (found === 'absent' && overdue) {
      const detail = 'The response to the patch was lost, and the cluster does not have the change.';
      store.replace(change, isPending(change) ? markFailed(change, detail) : markSuperseded(change));
    } else {
      return;
    }
    this.#firstMetAt.delete(change.id);
    onChange([step.target.namespace]);
  }

  /** Throws while a change at these destinations is pending. With two, a read could not show which was applied. */
  async requireNonePending(writer: Writer, cluster: ClusterIdentity, destinationIds: string[]): Promise<void> {
    const { source, store } = this.#options;
    const isStillPending = (id: string): boolean => isPending(store.get(id));
    for (const change of destinationIds.flatMap((destinationId) => store.pendingAt(cluster, destinationId))) {
      if (isStillPending(change.id)) await this.settle(writer, change);
      while (isStillPending(change.id) && this.#ageOf(change) < IN_FLIGHT_MS) await setTimeout(POLL_MS);
      if (!isStillPending(change.id)) continue;
      const { kind, name } = change.steps[0].target;
      const seconds = (SETTLES_MS[source.status().kind] - this.#ageOf(change)) / 1000;
      const when = seconds >= 1 ? `in ${formatSeconds(seconds)}` : 'once it can be read';
      throw new ProbedeckError(
        'unreachable',
        `A change to ${kind} ${name} got no response, and may still be applied. Nothing more was sent. Try again ${when}.`,
      );
    }
  }

  async #adopt(applied: StoredChange): Promise<void> {
    const { source, store, readOnly } = this.#options;
    try {
      if (!recordApplied(store, applied) || readOnly) return;
    } catch (cause) {
      const { kind, name } = applied.steps[0].target;
      const message = `The last change to ${kind} ${name} was applied, but that is not recorded yet. ${messageOf(cause)}`;
      throw new ProbedeckError('storage', message, { cause });
    }
    // The server looks with its own permissions, but the Event is the actor's to write.
    const { writer } = source.clientFor(applied.identity);
    const warning = writer && (await recordEvent(writer, applied));
    if (warning) store.update(applied.id, (latest) => withWarning(latest, warning));
  }

  /** By the source's clock, or by this process's where that stands still or was set back. */
  #ageOf({ id, createdAt }: StoredChange): number {
    const metAt = this.#firstMetAt.get(id) ?? performance.now();
    this.#firstMetAt.set(id, metAt);
    return Math.max(this.#options.source.now() - createdAt, performance.now() - metAt);
  }
}

import { randomUUID } from 'node:crypto';
import type { LimitFunction } from 'p-limit';
import { execOf } from '../../measure/prepared-test';
import { messageOf } from '../../model/api/errors';
import {
  ATTEMPTS_PER_CALL,
  isPending,
  type MeasuredCall,
  type MeasuredContainer,
  type Measurement,
} from '../../model/api/measurement';
import type { Actor } from '../../model/api/people';
import { passes } from '../../model/probe/probe-test';
import { isoTime } from '../../model/text/format';
import type { ReadParts } from '../parts';
import { prepareCall } from './measurement-plan';

/** One measurement, from its start to its end. */
export class MeasurementRun {
  readonly #head: Pick<Measurement, 'id' | 'startedAt' | 'startedBy'>;
  readonly #parts: ReadParts;
  readonly #actor: Actor;
  readonly #containers: MeasuredContainer[];
  readonly #control = new AbortController();

  /** `limit` is shared by all measurements. */
  constructor(parts: ReadParts, actor: Actor, containers: MeasuredContainer[], limit: LimitFunction) {
    this.#head = { id: randomUUID(), startedAt: isoTime(parts.source.now()), startedBy: actor.name };
    this.#parts = parts;
    this.#actor = actor;
    this.#containers = containers;
    for (const each of containers.filter(isPending)) void limit(() => this.#measure(each));
  }

  view(): Measurement {
    const ended = this.#control.signal.aborted ? 'stopped' : 'done';
    return { ...this.#head, state: this.#containers.some(isPending) ? 'running' : ended, containers: this.#containers };
  }

  stop(): void {
    const pending = this.#containers.filter(isPending);
    if (pending.length > 0) this.#control.abort(new Error('The measurement was stopped.'));
    for (const each of pending) this.#update(each, { state: 'stopped' });
  }

  async #measure(measured: MeasuredContainer): Promise<void> {
    const { signal } = this.#control;
    const problems = new Set<string>();
    for (const call of measured.calls) {
      if (signal.aborted) return;
      this.#update(measured, { state: 'running' });
      await this.#measureCall(measured, call).catch((error: unknown) => problems.add(messageOf(error)));
    }
    if (signal.aborted) return;
    this.#update(
      measured,
      problems.size > 0 ? { state: 'failed', reason: [...problems].join(' ') } : { state: 'done' },
    );
  }

  /** It may have waited for long, so everything is checked again. */
  async #measureCall(measured: MeasuredContainer, call: MeasuredCall): Promise<void> {
    const { index, evidence } = this.#parts;
    const { containerId } = measured;
    const [probe] = call.probes;
    const prepared = await prepareCall(evidence.tester, this.#actor, index.byId(this.#actor, containerId), probe);
    if ((execOf(prepared.plan)?.command ?? null) !== call.command)
      throw new Error(`The command of the ${probe} probe has changed. Measure it again.`);
    const { state, note, samples } = await evidence.tester.measure(prepared, {
      latest: () => index.find(containerId)?.container,
      signal: this.#control.signal,
      onProgress: (test) => (call.attempts = test.samples.length),
    });
    if (state === 'failed') throw new Error(note ?? '');
    if (samples.length < ATTEMPTS_PER_CALL)
      throw new Error(
        `The test of the ${probe} probe ended early: ${samples.filter(passes).length} of ${samples.length} attempts passed.`,
      );
  }

  #update(measured: MeasuredContainer, fields: Partial<MeasuredContainer>): void {
    Object.assign(measured, fields);
    this.#parts.notifier.noteIn(measured.namespace, 'tests');
  }
}

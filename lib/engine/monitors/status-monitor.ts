import type { EngineOptions } from '../engine-options';
import type { Notifier } from '../notifier';

/** Reports each change in a source's status once. */
export class StatusMonitor {
  readonly #options: Pick<EngineOptions, 'source' | 'onStatus'>;
  readonly #notifier: Notifier;
  #dirty = false;
  #lastStatus = '';

  constructor(options: Pick<EngineOptions, 'source' | 'onStatus'>, notifier: Notifier) {
    this.#options = options;
    this.#notifier = notifier;
  }

  markDirty(): void {
    this.#dirty = true;
  }

  check(): void {
    if (!this.#dirty) return;
    this.#dirty = false;
    const status = this.#options.source.status();
    // Health checks are not records, so the index does not report a change in their files.
    if (status.kind === 'files') this.#notifier.note('containers');
    if (JSON.stringify(status) === this.#lastStatus) return;
    this.#lastStatus = JSON.stringify(status);
    this.#notifier.note('status');
    this.#options.onStatus?.(status);
  }
}

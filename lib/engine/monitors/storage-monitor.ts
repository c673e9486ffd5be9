import type { EngineOptions } from '../engine-options';
import type { Notifier } from '../notifier';

interface StorageMonitorOptions extends Pick<EngineOptions, 'database' | 'sharesDatabase' | 'onError' | 'onRecovery'> {
  /** Called when another server has written to the database. */
  onOutsideWrite(): void;
}

/** Retries a database that has a problem, and reports when a problem starts or ends. */
export class StorageMonitor {
  readonly #options: StorageMonitorOptions;
  readonly #notifier: Notifier;
  #problem: string | null = null;

  constructor(options: StorageMonitorOptions, notifier: Notifier) {
    this.#options = options;
    this.#notifier = notifier;
  }

  check(): void {
    const { database, sharesDatabase, onOutsideWrite, onError, onRecovery } = this.#options;
    database.recover();
    if (!sharesDatabase && database.wasWrittenElsewhere()) onOutsideWrite();
    if (database.problem === this.#problem) return;
    this.#problem = database.problem;
    this.#notifier.note('status');
    this.#notifier.note('changes');
    if (sharesDatabase) return;
    if (database.problem) onError(database.problem);
    else onRecovery?.('Changes can be recorded again.');
  }
}

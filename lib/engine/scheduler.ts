import { messageOf } from '../model/api/errors';

/** Work that is repeated in the background. A round never overlaps the last, and a failure stops nothing. */
export class Scheduler {
  readonly #onError: (message: string) => void;
  readonly #timers: NodeJS.Timeout[] = [];

  /** `onError` hears of a failure once, however often it repeats. */
  constructor(onError: (message: string) => void) {
    this.#onError = onError;
  }

  every(milliseconds: number, work: () => unknown): void {
    let busy = false;
    let lastFailure: string | undefined;
    const attempt = async (): Promise<void> => {
      busy = true;
      try {
        await work();
        lastFailure = undefined;
      } catch (error) {
        if (messageOf(error) !== lastFailure) this.#onError((lastFailure = messageOf(error)));
      } finally {
        busy = false;
      }
    };
    this.#timers.push(setInterval(() => busy || void attempt(), milliseconds));
  }

  stop(): void {
    this.#timers.splice(0).forEach(clearInterval);
  }
}

import { setTimeout } from 'node:timers/promises';

/** Resolves early, without an error, when the signal aborts. */
export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await setTimeout(milliseconds, undefined, { signal }).catch(() => {});
}

/** Waits that double up to a limit, with jitter so that many clients do not return in step. */
export class Backoff {
  readonly #firstMs: number;
  readonly #longestMs: number;
  #attempts = 0;

  constructor(firstMs: number, longestMs: number) {
    this.#firstMs = firstMs;
    this.#longestMs = longestMs;
  }

  next(atLeastMs = 0): number {
    const doubled = Math.min(this.#longestMs, this.#firstMs * 2 ** this.#attempts++);
    return Math.max(doubled, atLeastMs) * (1 + Math.random() / 4);
  }

  reset(): void {
    this.#attempts = 0;
  }
}

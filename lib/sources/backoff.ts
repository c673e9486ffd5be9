import { setTimeout } from 'node:timers/promises';

/** Resolves early, without an error, when the signal aborts. */
export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await setTimeout(milliseconds, undefined, { signal }).catch(() => {});
}

/** The wait before a retry: `firstMs`, doubled for each earlier retry, up to `maxMs`. */
export function backoffMs(retries: number, firstMs: number, maxMs: number): number {
  return Math.min(maxMs, firstMs * 2 ** retries);
}

/** Counts the retries, and adds jitter so that many clients do not retry together. */
export class Backoff {
  readonly #firstMs: number;
  readonly #maxMs: number;
  #retries = 0;

  constructor(firstMs: number, maxMs: number) {
    this.#firstMs = firstMs;
    this.#maxMs = maxMs;
  }

  next(atLeastMs = 0): number {
    const doubled = backoffMs(this.#retries++, this.#firstMs, this.#maxMs);
    return Math.max(doubled, atLeastMs) * (1 + Math.random() / 4);
  }

  reset(): void {
    this.#retries = 0;
  }
}

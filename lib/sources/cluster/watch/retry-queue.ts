/** Each success admits this many more, so that the load on a recovered API server rises gradually. */
const TURNS_PER_SUCCESS = 2;

/** Spaces out the retries of all watches, so that their rate does not grow with the number of watches. */
export class RetryQueue {
  readonly #spacingMs: number;
  readonly #waiting = new Set<() => void>();
  #timer: NodeJS.Timeout | undefined;

  constructor(spacingMs: number) {
    this.#spacingMs = spacingMs;
  }

  /** Resolves early, without an error, when the signal aborts. */
  async turn(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    await new Promise<void>((resolve) => {
      const leave = (): void => {
        this.#waiting.delete(leave);
        signal.removeEventListener('abort', leave);
        resolve();
      };
      this.#waiting.add(leave);
      signal.addEventListener('abort', leave);
      if (!this.#timer) this.#tick();
    });
  }

  succeeded(): void {
    for (let turns = 0; turns < TURNS_PER_SUCCESS; turns++) this.#admitOne();
  }

  #tick(): void {
    this.#timer = this.#admitOne() ? setTimeout(() => this.#tick(), this.#spacingMs) : undefined;
  }

  #admitOne(): boolean {
    const [first] = this.#waiting;
    first?.();
    return first !== undefined;
  }
}

/** Whether the cached copy of one collection is up to date. */
export class Freshness {
  /** The failure that it has not yet recovered from. */
  problem: string | null = null;
  /** It has had no open watch for longer than a normal reconnect takes, with or without a failure. */
  behind = false;
  /** When it was last known to equal the cluster. By the wall clock, which alone runs on while a laptop sleeps. */
  currentAt = Date.now();

  readonly #lagMs: number;
  readonly #onChange: () => void;
  #lag: NodeJS.Timeout | undefined;

  constructor(lagMs: number, onChange: () => void) {
    this.#lagMs = lagMs;
    this.#onChange = onChange;
  }

  /** No watch is open from now on, so it will soon be behind. */
  startLagTimer(): void {
    this.#lag ??= setTimeout(() => this.fellBehind(), this.#lagMs);
  }

  stopLagTimer(): void {
    clearTimeout(this.#lag);
    this.#lag = undefined;
  }

  failed(problem: string): void {
    this.problem = problem;
    this.#onChange();
  }

  fellBehind(): void {
    this.behind = true;
    this.#onChange();
  }

  /** The cluster answers again, but there is more to read. */
  recovering(): void {
    if (this.problem === null) return;
    this.problem = null;
    this.fellBehind();
  }

  caughtUp(): void {
    this.stopLagTimer();
    this.problem = null;
    this.behind = false;
    this.#onChange();
  }
}

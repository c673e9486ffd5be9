const MOST_KEPT = 20;

/** The texts of files before and after the latest writes, so that an undo can restore what no value shows. */
export class Versions {
  readonly #writes: { before: string; after: string }[] = [];

  add(before: string, after: string): void {
    this.#writes.unshift({ before, after });
    this.#writes.splice(MOST_KEPT);
  }

  /** Newest first. */
  before(text: string): string[] {
    return this.#writes.filter(({ after }) => after === text).map(({ before }) => before);
  }
}

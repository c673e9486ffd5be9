/** Lets all who ask the same within a while share one request. A failure is not kept. */
export class SharedAnswers<Answer> {
  readonly #lifeMs: number;
  readonly #answers = new Map<string, Promise<Answer>>();

  constructor(lifeMs: number) {
    this.#lifeMs = lifeMs;
  }

  /** With `fresh`, it asks anew, and those who come after share that answer. */
  get(key: string, ask: () => Promise<Answer>, { fresh = false } = {}): Promise<Answer> {
    const known = this.#answers.get(key);
    if (known && !fresh) return known;
    const answer = ask();
    const forget = (): unknown => this.#answers.get(key) === answer && this.#answers.delete(key);
    this.#answers.set(key, answer);
    answer.then(() => setTimeout(forget, this.#lifeMs).unref(), forget);
    return answer;
  }
}

import type { Database } from './database';

/** What Git itself does not keep about the branches that were made in one checkout. */
export class GitStore {
  readonly #database: Database;
  readonly #checkout: string;

  constructor(database: Database, checkout: string) {
    this.#database = database;
    this.#checkout = checkout;
  }

  /** By the id of the question. */
  answers(): Record<string, string> {
    return Object.fromEntries(this.#pairs('SELECT question AS key, answer AS value FROM git_answers'));
  }

  /** The branch that each change was last committed to, by its id. The branch may be gone. */
  branches(): Map<string, string> {
    return this.#pairs('SELECT change_id AS key, branch AS value FROM git_changes');
  }

  /** A new branch does not have what a deleted one of its name had. */
  saveCommit(branch: string, made: { isNew: boolean; changeIds: string[]; answers: [string, string][] }): void {
    const [database, checkout] = [this.#database, this.#checkout];
    database.write(() => {
      const sql = 'DELETE FROM git_changes WHERE checkout = @checkout AND branch = @branch';
      if (made.isNew) database.run(sql, { checkout, branch });
      for (const id of made.changeIds)
        database.upsert('git_changes', 'checkout, change_id', { checkout, change_id: id, branch });
      for (const [question, answer] of made.answers)
        database.upsert('git_answers', 'checkout, question', { checkout, question, answer });
    });
  }

  /** A forge prints its link only once, and a shallow clone does not track what it has pushed. */
  pushOf(commit: string): { link: string | null } | undefined {
    const sql = 'SELECT link FROM git_pushes WHERE commit_id = @commit';
    return this.#database.all<{ link: string | null }>(sql, { commit })[0];
  }

  savePush(commit: string, link: string | null): void {
    this.#database.upsert('git_pushes', 'commit_id', { commit_id: commit, link });
  }

  #pairs(select: string): Map<string, string> {
    const sql = `${select} WHERE checkout = @checkout`;
    const rows = this.#database.all<{ key: string; value: string }>(sql, { checkout: this.#checkout });
    return new Map(rows.map(({ key, value }) => [key, value]));
  }
}

import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { GitRepository } from '../../git/repository';
import { RenderedCommit } from './rendered-commit';

/** HEAD, and the branch that is being looked at. */
const MAX_COMMITS = 2;
/** Before the system clears its temporary folder. */
const MAX_AGE_MS = 60 * 60_000;

/** The checkout of --repo, which all of a server's contexts share. */
export class RenderedCheckout {
  readonly git: GitRepository;
  /** One at a time, so that no two commits race, and no folder is removed while it is read. */
  readonly exclusively = pLimit(1);
  readonly #commits = new LRUCache<string, RenderedCommit>({
    max: MAX_COMMITS,
    ttl: MAX_AGE_MS,
    dispose: (rendered) => rendered.close(),
  });
  #latest: RenderedCommit | undefined;

  private constructor(git: GitRepository) {
    this.git = git;
  }

  static async open(path: string): Promise<RenderedCheckout> {
    return new RenderedCheckout(await GitRepository.open(path));
  }

  /** With `retry`, what could not be rendered is tried again, since the user may have installed what it lacked. */
  async at(commit: string, { retry = false } = {}): Promise<RenderedCommit> {
    const known = this.#commits.get(commit);
    if (known && !(retry && known.repository.renderings.some(({ problem }) => problem))) return known;
    this.#latest = await RenderedCommit.open(this.git, commit, known ?? this.#latest);
    this.#commits.set(commit, this.#latest);
    return this.#latest;
  }

  close(): void {
    this.#commits.clear();
  }
}

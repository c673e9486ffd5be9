import type { GitRepository, Head } from '../../git/repository';
import { linkForRemote } from '../../git/pull-request-link';
import type { GitStore } from '../../history/git-store';
import type { Access } from '../../model/api/container';
import type { Branch } from '../../model/api/git';
import { TRAILER } from './commit-message';
import { BRANCH_FOLDER } from './subject';

const NO_REMOTE = 'The checkout has no remote to push to. Add one with "git remote add origin URL".';

/** Probedeck's branches in the checkout, as they are at one moment. */
export class Branches {
  readonly head: Head;
  readonly remote: string | null;
  readonly #git: GitRepository;
  readonly #store: GitStore;
  readonly #refs: Map<string, string>;
  readonly #ofChange: Map<string, string>;

  private constructor(
    git: GitRepository,
    store: GitStore,
    head: Head,
    remote: string | null,
    refs: Map<string, string>,
  ) {
    this.head = head;
    this.remote = remote;
    this.#git = git;
    this.#store = store;
    this.#refs = refs;
    this.#ofChange = store.branches();
  }

  static async read(git: GitRepository, store: GitStore): Promise<Branches> {
    const head = await git.head();
    const remote = await git.pushRemote(head);
    const refs = await git.openRefs([`refs/heads/${BRANCH_FOLDER}`, `refs/remotes/${remote}/${BRANCH_FOLDER}`], head);
    return new Branches(git, store, head, remote, refs);
  }

  /** Null for one that is merged or gone. One that was pushed lives on when it is deleted here. */
  tipOf(name: string): string | null {
    if (name === this.head.branch) return this.head.commit;
    return this.#refs.get(`refs/heads/${name}`) ?? this.#refs.get(`refs/remotes/${this.remote}/${name}`) ?? null;
  }

  /** The open branch that has this change. */
  holding(changeId: string): string | undefined {
    const name = this.#ofChange.get(changeId);
    return name && this.tipOf(name) ? name : undefined;
  }

  changesOn(name: string): string[] {
    return [...this.#ofChange].flatMap(([id, branch]) => (branch === name ? id : []));
  }

  /** `refusal` is why nothing may be pushed. */
  async view(name: string, commit: string, refusal: string | null): Promise<Branch> {
    const { remote } = this;
    const view = { name, commit, remote, isPushed: false, otherCommits: 0, link: null };
    if (!remote) return { ...view, push: { allowed: false, reason: NO_REMOTE } };
    const push: Access = refusal ? { allowed: false, reason: refusal } : { allowed: true };
    const pushed = this.#store.pushOf(commit);
    if (pushed || (await this.#git.commitAt(`refs/remotes/${remote}/${name}`)) === commit)
      return { ...view, push, isPushed: true, link: pushed?.link ?? (await linkForRemote(this.#git, remote, name)) };
    return { ...view, push, otherCommits: await this.#git.countUnpushed(commit, remote, TRAILER) };
  }
}

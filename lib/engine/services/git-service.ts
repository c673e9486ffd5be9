import type { ContainerLookup } from '../../changes/lookup';
import { seesChange } from '../../changes/visibility';
import { commitOnBranch } from '../../git/commit';
import { pushBranch } from '../../git/push';
import type { ChangeStore } from '../../history/change-store';
import type { Database } from '../../history/database';
import { GitStore } from '../../history/git-store';
import { MAX_CONTAINERS_IN_A_BATCH } from '../../model/api/batch';
import { ProbedeckError } from '../../model/api/errors';
import type { GitStates, Proposal } from '../../model/api/git';
import type { Actor } from '../../model/api/people';
import type { CommitRequest, PushRequest } from '../../model/api/requests';
import type { Source } from '../../sources/source';
import { Branches } from '../git/branches';
import type { Asker } from '../git/locate';
import { markersOf } from '../git/markers';
import { propose, type Proposed } from '../git/propose';
import type { RenderedCheckout } from '../git/rendered-checkout';
import { statesOf } from '../git/states';
import { subjectOf, type SubjectTools } from '../git/subject';

interface GitServiceOptions extends SubjectTools {
  checkout: RenderedCheckout;
  source: Source;
  lookup: ContainerLookup;
  store: ChangeStore;
  database: Database;
  readOnly: string | null;
  hasSignIn: boolean;
}

const WITH_SIGN_IN = 'With sign-in, Probedeck does not commit, since its Git credentials are not yours.';

/** Takes changes from the cluster to a branch of the checkout. */
export class GitService {
  readonly #options: GitServiceOptions;
  readonly #store: GitStore;

  constructor(options: GitServiceOptions) {
    this.#options = options;
    this.#store = new GitStore(options.database, options.checkout.git.root);
  }

  /** Of the newest changes, to objects that still exist. */
  async states(actor: Actor): Promise<GitStates> {
    const { checkout, source, store, lookup } = this.#options;
    const cluster = source.identity();
    const changes = (cluster ? store.list({ cluster }, MAX_CONTAINERS_IN_A_BATCH) : []).filter((change) => {
      const [{ state, target }] = change.steps;
      return state === 'applied' && seesChange(actor, cluster, change) && lookup.recordOf(target);
    });
    if (changes.length === 0) return { changes: {} };
    return checkout.exclusively(async () => {
      const branches = await Branches.read(checkout.git, this.#store);
      const commit = await checkout.at(branches.head.commit);
      return statesOf({ commit, branches, asker: this.#asker(actor, {}) }, changes.reverse());
    });
  }

  /** What is committed already is not committed again. */
  commit(actor: Actor, request: CommitRequest): Promise<Proposal> {
    const { checkout } = this.#options;
    return checkout.exclusively(async () => {
      const { proposal, draft, parent } = await this.#propose(actor, request);
      if (request.dryRun) return proposal;
      this.#requireWrites();
      const { next, items, questions, revision } = proposal;
      const lacking = items.find(({ state }) => state === 'needs-answer' || state === 'left-out');
      if (!next && !proposal.branch && lacking)
        throw new ProbedeckError(
          'rejected',
          `There is nothing to commit. ${lacking.notes[0] ?? 'Answer each question first.'}`,
        );
      if (!next) return proposal;
      if (!next.commit.allowed) throw new ProbedeckError('rejected', next.commit.reason);
      if (![undefined, revision].includes(request.baseRevision))
        throw new ProbedeckError(
          'conflict',
          'The checkout or the change is no longer as you saw it. Review the new diff.',
        );

      const files = new Map(draft.files.map(({ name, bytes }) => [name, bytes]));
      await commitOnBranch(checkout.git, { branch: next.branch, parent, files, message: draft.message });
      const answers = questions.flatMap(({ id, answer }): [string, string][] => (answer ? [[id, answer]] : []));
      this.#store.saveCommit(next.branch, { isNew: !proposal.branch, changeIds: draft.changeIds, answers });
      return (await this.#propose(actor, request)).proposal;
    });
  }

  async push(actor: Actor, request: PushRequest): Promise<Proposal> {
    const { checkout } = this.#options;
    const current = async (): Promise<Proposal> =>
      (await checkout.exclusively(() => this.#propose(actor, request))).proposal;
    const { branch } = await current();
    this.#requireWrites();
    if (branch?.commit !== request.commit)
      throw new ProbedeckError('conflict', 'The branch is no longer as you saw it. Review it again.');
    const { name, commit, remote, push, link } = branch;
    if (!push.allowed) throw new ProbedeckError('rejected', push.reason);
    const printed = remote && (await pushBranch(checkout.git, { remote, branch: name, commit }));
    this.#store.savePush(commit, printed ?? link);
    return current();
  }

  #refusal(): string | null {
    const { hasSignIn, readOnly, database } = this.#options;
    return hasSignIn ? WITH_SIGN_IN : (readOnly ?? database.problem);
  }

  #requireWrites(): void {
    const refusal = this.#refusal();
    if (refusal) throw new ProbedeckError(this.#options.hasSignIn ? 'forbidden' : 'read-only', refusal);
  }

  #asker({ identity }: Actor, answers: Record<string, string>): Asker {
    const { source, lookup, hasSignIn } = this.#options;
    const cluster = source.identity();
    return {
      ownsFiles: !hasSignIn,
      answers: { ...this.#store.answers(), ...answers },
      cluster: cluster?.uid ?? cluster?.address ?? '',
      markersOf: ({ target }) => markersOf(target, lookup.recordOf(target), source.clientFor(identity).finder),
    };
  }

  async #propose(viewer: Actor, { of, answers }: CommitRequest | PushRequest): Promise<Proposed> {
    const { checkout, store } = this.#options;
    const subject = await subjectOf(this.#options, viewer, of);
    const branches = await Branches.read(checkout.git, this.#store);
    const asker = this.#asker(viewer, answers);
    return propose({ checkout, store, branches, viewer, asker, refusal: this.#refusal() }, subject);
  }
}

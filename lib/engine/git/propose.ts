import type { GitRepository } from '../../git/repository';
import type { ChangeStore } from '../../history/change-store';
import type { Proposal, ProposalItem } from '../../model/api/git';
import type { Viewer } from '../../model/api/people';
import { listSome } from '../../model/text/format';
import type { Branches } from './branches';
import { NO_COMMIT, viewLastCommit, viewNextCommit, type CommitView } from './commit-views';
import { isInSource } from './cures';
import { draftCommit, type CommitDraft } from './draft-commit';
import { locateAt, missingAt, type Asker, type Located } from './locate';
import type { RenderedCheckout } from './rendered-checkout';
import type { Subject } from './subject';

interface Proposer {
  checkout: RenderedCheckout;
  store: ChangeStore;
  branches: Branches;
  viewer: Viewer;
  asker: Asker;
  /** Why nothing may be committed or pushed. */
  refusal: string | null;
}

export interface Proposed {
  proposal: Proposal;
  draft: CommitDraft;
  parent: string;
}

function isUnmerged(located: Located): boolean {
  return located.source ? missingAt(located).length > 0 : located.candidates.length > 0;
}

/** A branch that has some of one object's changes takes the rest too, unless it was merged, as by a squash. */
function branchOf({ branch }: Subject, branches: Branches, [only, ...more]: Located[]): string {
  if (!only || more.length > 0 || branches.tipOf(branch)) return branch;
  const { cure, source } = only;
  const open = cure.changes.map((change) => {
    const name = branches.holding(change.id);
    return name === branches.head.branch || !source || !isInSource(source.object, cure, change) ? name : undefined;
  });
  return open.findLast(Boolean) ?? branch;
}

function whyOutdated({ branches, store }: Proposer, name: string): string | null {
  if (!branches.changesOn(name).some((id) => store.get(id)?.state === 'undone')) return null;
  return `Branch ${name} has a change that was undone since. Delete it, here and on the remote, to start again.`;
}

async function conflictWarning(git: GitRepository, base: string, head: string, tip: string): Promise<string | null> {
  const fork = (await git.mergeBase(head, tip)) ?? head;
  const [theirs, ours] = await Promise.all([git.changedFiles(fork, head), git.changedFiles(fork, tip)]);
  const both = ours.filter((path) => theirs.includes(path));
  if (both.length === 0) return null;
  return `Since the branch was made, ${base} has changed ${listSome(both, 3)} too. The merge may conflict.`;
}

/** An open branch is continued, and never made again, so nothing needs a force-push. */
export async function propose(proposer: Proposer, subject: Subject): Promise<Proposed> {
  const { checkout, branches, viewer, asker } = proposer;
  const [{ git }, { head }, { ownsFiles }] = [checkout, branches, asker];
  const atHead = await locateAt(checkout, head.commit, subject.cures, asker);
  const name = branchOf(subject, branches, atHead.all);
  const unmerged = atHead.all.map((located) => name === head.branch || isUnmerged(located));
  const tip = ownsFiles && unmerged.includes(true) ? branches.tipOf(name) : null;
  const draft = await draftCommit(viewer, tip ? await locateAt(checkout, tip, subject.cures, asker) : atHead, asker);

  const base = head.branch ?? head.commit.slice(0, 7);
  const outdated = tip && whyOutdated(proposer, name);
  const conflict = tip && (await conflictWarning(git, base, head.commit, tip));
  const refusal = proposer.refusal ?? outdated;
  const viewCommit = async (): Promise<CommitView> => {
    if (draft.files.length > 0) return viewNextCommit(git, draft, { branch: name, refusal, ownsFiles });
    const before = atHead.all.flatMap(({ source }) => (source ? [source.object.entry.manifest] : []));
    return tip ? viewLastCommit(git, tip, [...before, ...draft.objects]) : NO_COMMIT;
  };
  const items = draft.items.map((item, index): ProposalItem =>
    tip && item.state === 'in-git' && unmerged[index] ? { ...item, state: 'on-branch' } : item,
  );
  const proposal: Proposal = {
    revision: draft.revision,
    base,
    items: [...items, ...subject.leftOut],
    questions: draft.questions,
    warnings: [...(subject.warnings ?? []), ...(outdated ? [outdated] : []), ...(conflict ? [conflict] : [])],
    ...(await viewCommit()),
    branch: tip ? await branches.view(name, tip, refusal) : null,
  };
  return { proposal, draft, parent: tip ?? head.commit };
}

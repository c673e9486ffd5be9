import type { StoredChange } from '../../history/stored-change';
import type { GitState, GitStates } from '../../model/api/git';
import { groupBy } from '../../model/collections/some';
import { waitForTimeSlice } from '../../sources/time-slices';
import type { Branches } from './branches';
import { cureOf, isInSource, whyNotCommittable } from './cures';
import { locate, type Asker } from './locate';
import type { RenderedCommit } from './rendered-commit';

async function stateOf(
  { commit, branches, asker }: { commit: RenderedCommit; branches: Branches; asker: Asker },
  change: StoredChange,
  applied: StoredChange[],
): Promise<GitState> {
  const cure = cureOf(change, applied);
  const { source, candidates } = await locate(commit, cure, asker);
  const has = (source ? [source] : candidates).map(({ object }) => isInSource(object, cure, change));
  const branch = asker.ownsFiles && branches.holding(change.id);
  const isInHead = has.length > 0 && has.every(Boolean);
  if (branch && (!isInHead || branch === branches.head.branch)) return { state: 'on-branch', branch };
  if (isInHead) return { state: 'in-git' };
  return { state: has.length === 0 || has.some(Boolean) ? 'unknown' : 'not-in-git' };
}

/** Whether Git has each change, going by what HEAD renders. `changes` were applied, and are oldest first. */
export async function statesOf(tools: Parameters<typeof stateOf>[0], changes: StoredChange[]): Promise<GitStates> {
  const states: GitStates['changes'] = {};
  for (const applied of groupBy(changes, ({ steps }) => steps[0].target.uid)) {
    for (const [index, change] of applied.entries()) {
      await waitForTimeSlice();
      const isUndone = change.state === 'undone';
      // What Git has may be that of a later change.
      const isRedone = isUndone && applied.slice(index + 1).some((later) => !whyNotCommittable(later));
      if (isRedone || change.undoes || change.steps[0].action === 'rollback') continue;
      const found = await stateOf(tools, change, applied);
      if (!isUndone || found.state === 'in-git' || found.state === 'on-branch') states[change.id] = found;
    }
  }
  return { changes: states };
}

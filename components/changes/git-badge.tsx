import { CircleHelp, GitBranch, GitMerge, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Change } from '@/lib/model/api/change';
import type { GitState } from '@/lib/model/api/git';
import { useGitStates } from '../api/git-queries';
import { Badge } from '../ui/badge';
import { Notice } from '../ui/notice';
import type { Tone } from '../ui/tone';

const BADGES: Record<GitState['state'], [label: string, Tone, LucideIcon]> = {
  'in-git': ['In Git', 'good', GitMerge],
  'on-branch': ['On a branch', 'accent', GitBranch],
  'not-in-git': ['Not in Git', 'warn', TriangleAlert],
  unknown: ['Source unknown', 'neutral', CircleHelp],
};

export function GitBadge({ state }: GitState): ReactNode {
  const [label, tone, icon] = BADGES[state];
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}

/** An undo changes only the cluster. */
export function undoneInGit(git: GitState): string {
  return git.state === 'on-branch'
    ? `Branch ${git.branch} still has this change. Do not merge it.`
    : 'Git still has this change, so the next deploy brings it back. Revert its commit.';
}

export function NotInGitNotice({ changes }: { changes: Change[] }): ReactNode {
  const states = useGitStates();
  const missing = changes.filter(
    ({ id, state }) => state !== 'undone' && ['not-in-git', 'on-branch'].includes(states?.[id]?.state ?? ''),
  );
  if (missing.length === 0) return null;
  return (
    <Notice tone="warn">
      {missing.length === 1 ? '1 of these changes is' : `${missing.length} of these changes are`} not merged in Git yet.
      A deploy may overwrite what is only in the cluster.
    </Notice>
  );
}

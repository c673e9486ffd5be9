import type { ReactNode } from 'react';
import type { Branch } from '@/lib/model/api/git';
import { countOf } from '@/lib/model/text/format';
import { Notice } from '../../ui/notice';

function NextStep({ branch: { remote, isPushed, link, otherCommits } }: { branch: Branch }): ReactNode {
  if (link) {
    return (
      <a href={link} target="_blank" rel="noreferrer" className="font-medium link">
        Open the pull request
      </a>
    );
  }
  if (isPushed) return 'Open a pull request for this branch.';
  return (
    otherCommits > 0 && `A push also publishes ${countOf(otherCommits, 'commit')} that ${remote} does not have yet.`
  );
}

export function BranchNotice({ branch }: { branch: Branch }): ReactNode {
  const { name, commit, remote, isPushed } = branch;
  return (
    <div className="w-full">
      <Notice role="status" tone={isPushed ? 'good' : 'accent'}>
        {isPushed ? `Pushed to ${remote}` : 'Committed'}: <code className="text-xs">{commit.slice(0, 7)}</code> on
        branch <code className="text-xs">{name}</code>. <NextStep branch={branch} />
      </Notice>
    </div>
  );
}

import { useState, type ReactNode } from 'react';
import type { GitSubject } from '@/lib/model/api/requests';
import { useStatus } from '../api/queries';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Segmented } from '../ui/segmented';
import { ExportFiles, type ExportRequest } from './export-files';
import { ProposalFooter } from './git/proposal-footer';
import { ProposalView } from './git/proposal-view';
import { useProposal } from './git/use-proposal';

export interface ExportSubject extends ExportRequest {
  description: string;
  /** The same, for a commit. Absent for what cannot be committed. */
  git?: GitSubject;
}

const WAYS = [
  ['git', 'Edit the source'],
  ['files', 'Export files'],
] as const;

export default function ExportDialog({
  title,
  subject: { description, git, ...request },
  onClose,
}: {
  title: string;
  subject: ExportSubject;
  onClose(): void;
}): ReactNode {
  const [way, setWay] = useState<'git' | 'files'>('git');
  const offered = (useStatus().data?.hasRepo && git) || null;
  const state = useProposal(offered);
  const isGit = offered !== null && way === 'git';
  const close = <Button onClick={onClose}>Close</Button>;
  return (
    <Dialog
      title={title}
      description={description}
      onClose={onClose}
      footer={isGit ? <ProposalFooter state={state}>{close}</ProposalFooter> : close}
    >
      {offered && (
        <div className="max-w-xs">
          <Segmented<typeof way> label="Method" value={way} options={WAYS} onChange={setWay} />
        </div>
      )}
      {isGit ? <ProposalView state={state} /> : <ExportFiles {...request} />}
    </Dialog>
  );
}

import { Download, GitCommitHorizontal, Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Access } from '@/lib/model/api/container';
import { countOf } from '@/lib/model/text/format';
import { Button, type ButtonProps } from '../../ui/button';
import { FooterError } from '../../ui/footer-error';
import { LockNote } from '../../ui/lock-note';
import { download } from '../download';
import { BranchNotice } from './branch-notice';
import type { ProposalState } from './use-proposal';

interface Step extends Pick<ButtonProps, 'icon' | 'variant'> {
  label: string;
  access: Access;
  take(): void;
}

function nextStep({ proposal, commit, push }: ProposalState): Step | null {
  if (!proposal) return null;
  const { next, branch, revision } = proposal;
  if (next) {
    const label = branch ? 'Commit to the branch' : 'Commit to a new branch';
    return { label, icon: GitCommitHorizontal, access: next.commit, take: () => commit(revision) };
  }
  if (!branch) return null;
  const { remote, otherCommits, isPushed } = branch;
  const step = { icon: Upload, access: branch.push, take: () => push(branch.commit) };
  if (isPushed) return branch.push.allowed ? { ...step, label: 'Push again', variant: 'plain' } : null;
  return {
    ...step,
    label: otherCommits > 0 ? `Push with ${countOf(otherCommits, 'other commit')}` : `Push to ${remote}`,
  };
}

/** `children` go before the main button. */
export function ProposalFooter({ state, children }: { state: ProposalState; children: ReactNode }): ReactNode {
  const { proposal, writeError, isLoading, isWriting } = state;
  const step = nextStep(state);
  const patch = proposal?.next?.patch;
  return (
    <>
      {writeError ? <FooterError error={writeError} /> : proposal?.branch && <BranchNotice branch={proposal.branch} />}
      {step?.access.allowed === false && (
        <div className="mr-auto">
          <LockNote>{step.access.reason}</LockNote>
        </div>
      )}
      {children}
      {patch && (
        <Button
          variant={step?.access.allowed ? 'plain' : 'primary'}
          icon={Download}
          disabled={isLoading}
          onClick={() => download(patch)}
        >
          Download the patch
        </Button>
      )}
      {step?.access.allowed && (
        <Button
          variant={step.variant ?? 'primary'}
          icon={step.icon}
          busy={isLoading || isWriting}
          // The second click of a double click would push what the first has committed.
          onClick={({ detail }) => detail <= 1 && step.take()}
        >
          {step.label}
        </Button>
      )}
    </>
  );
}

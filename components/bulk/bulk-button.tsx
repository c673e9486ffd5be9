import { useMutation } from '@tanstack/react-query';
import dynamic from 'next/dynamic';
import { createContext, use, useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import type { BatchAction } from '@/lib/model/api/requests';
import { useStatus } from '../api/queries';
import { Button, type ButtonProps } from '../ui/button';
import type { BatchProposal } from './bulk-dialog';

const BulkDialog = dynamic(() => import('./bulk-dialog'));

const Propose = createContext<(proposal: BatchProposal) => void>(() => {
  throw new Error('BulkProvider is missing');
});

/** Wraps every screen, because the row that opened a preview may disappear while the preview is open. */
export function BulkProvider({ children }: { children: ReactNode }): ReactNode {
  const [proposal, setProposal] = useState<BatchProposal | null>(null);
  return (
    <Propose value={setProposal}>
      {children}
      {proposal && <BulkDialog {...proposal} onClose={() => setProposal(null)} />}
    </Propose>
  );
}

interface BulkButtonProps extends ButtonProps {
  /** With only a type, the user chooses the details in the dialog. */
  action: BatchAction | 'fix' | 'set';
  select(): Promise<string[]>;
}

/** Opens the preview of a batch. */
export function BulkButton({ action, select, ...button }: BulkButtonProps): ReactNode {
  const propose = use(Propose);
  const readOnly = useStatus().data?.readOnly;
  const { mutate, isPending } = useMutation({
    mutationFn: select,
    onSuccess: (containerIds) => propose({ containerIds: [...new Set(containerIds)], action }),
    onError: ({ message }) => toast.error('Could not list the containers', { description: message }),
  });
  return (
    <Button
      {...button}
      title={readOnly ?? undefined}
      disabled={readOnly !== null}
      aria-busy={isPending}
      onClick={() => mutate()}
    />
  );
}

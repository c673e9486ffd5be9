import type { ReactNode } from 'react';
import type { ErrorDetails } from '@/lib/model/api/errors';
import { MAX_SAMPLES } from '@/lib/model/probe/probe-test';
import { visible } from '@/lib/model/text/visible';
import { useStatus } from '../api/queries';
import { useTabContext } from '../context/tab-context';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Notice } from '../ui/notice';

interface ExecDialogProps {
  exec: NonNullable<ErrorDetails['exec']>;
  onCancel(): void;
  onConfirm(): void;
}

/** Cancel comes first, and so has the focus. */
export default function ExecDialog({ exec, onCancel, onConfirm }: ExecDialogProps): ReactNode {
  const context = useTabContext();
  const protection = useStatus().data?.protected;
  return (
    <Dialog
      alert
      title="Run the probe's command?"
      description={`In pod ${exec.pod}${context ? `, on ${context}` : ''}`}
      onClose={onCancel}
      footer={
        <>
          <Button onClick={onCancel}>Cancel</Button>
          <Button variant={protection ? 'danger' : 'primary'} onClick={onConfirm}>
            Run command
          </Button>
        </>
      }
    >
      <code className="rounded-md bg-sunken px-3 py-2 text-xs/5 wrap-anywhere whitespace-pre-wrap">
        {visible(exec.command)}
      </code>
      <p>
        It runs up to {MAX_SAMPLES} times, one after another, in addition to the kubelet&apos;s own runs. If it hangs,
        Probedeck stops waiting, but cannot stop the command.
      </p>
      {protection && <Notice tone="warn">{protection}</Notice>}
      {exec.holdsSecret && (
        <Notice tone="warn">The command contains a secret. The cluster&apos;s audit log may record it.</Notice>
      )}
    </Dialog>
  );
}

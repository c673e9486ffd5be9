import type { ReactNode } from 'react';
import type { Change, Risk } from '@/lib/model/api/change';
import { useTabContext } from '../context/tab-context';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Notice } from '../ui/notice';
import { StepDiff } from './probe-diff';

export interface Confirmation {
  title: string;
  confirmLabel: string;
  subject: string;
  /** A dry run of the change to confirm. */
  preview?: Change;
  risks: Pick<Risk, 'message'>[];
  answer(confirmed: boolean): void;
}

/** Cancel comes first, and so has the focus. */
export default function ConfirmDialog({
  title,
  confirmLabel,
  subject,
  preview,
  risks,
  answer,
}: Confirmation): ReactNode {
  const context = useTabContext();
  const step = preview?.steps[0];
  return (
    <Dialog
      alert
      title={title}
      description={context ? `${subject}, on ${context}` : subject}
      onClose={() => answer(false)}
      footer={
        <>
          <Button onClick={() => answer(false)}>Cancel</Button>
          <Button variant="danger" onClick={() => answer(true)}>
            {confirmLabel}
          </Button>
        </>
      }
    >
      {preview && (
        <div className="flex flex-col gap-1 wrap-anywhere">
          <p className="font-medium">{preview.summary}</p>
          <p className="text-muted">
            {step?.reach} {step?.takeBack?.sentence}
          </p>
        </div>
      )}
      {/* A probe change is told in full by its summary. */}
      {step && step.action !== 'probes' && <StepDiff step={step} />}
      {risks.map(({ message }) => (
        <Notice key={message} tone="warn">
          {message}
        </Notice>
      ))}
      {preview?.warnings.map((warning) => (
        <Notice key={warning} tone="neutral">
          {warning}
        </Notice>
      ))}
    </Dialog>
  );
}

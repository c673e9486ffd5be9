import type { ReactNode } from 'react';
import type { Risk } from '@/lib/model/change';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Notice } from '../ui/notice';

export interface Question {
  verb: 'Apply' | 'Undo';
  subject: string;
  risks: Risk[];
  answer(confirmed: boolean): void;
}

/** Cancel comes first, and so has the focus. */
export default function ConfirmDialog({ verb, subject, risks, answer }: Question): ReactNode {
  return (
    <Dialog
      alert
      title={`${verb} this change?`}
      description={subject}
      onClose={() => answer(false)}
      footer={
        <>
          <Button onClick={() => answer(false)}>Cancel</Button>
          <Button variant="danger" onClick={() => answer(true)}>
            {verb} anyway
          </Button>
        </>
      }
    >
      {risks.map(({ code, message }) => (
        <Notice key={code} tone="warn">
          {message}
        </Notice>
      ))}
    </Dialog>
  );
}

import type { ReactNode } from 'react';
import type { Risk } from '@/lib/model/change';
import { useTabContext } from '../context/tab-context';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Notice } from '../ui/notice';

export interface Question {
  title: string;
  /** What the button that agrees says. */
  yes: string;
  subject: string;
  /** What it would change. */
  summary?: string;
  risks: Pick<Risk, 'message'>[];
  answer(confirmed: boolean): void;
}

/** Cancel comes first, and so has the focus. */
export default function ConfirmDialog({ title, yes, subject, summary, risks, answer }: Question): ReactNode {
  const context = useTabContext();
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
            {yes}
          </Button>
        </>
      }
    >
      {summary && <p className="font-medium wrap-anywhere">{summary}</p>}
      {risks.map(({ message }) => (
        <Notice key={message} tone="warn">
          {message}
        </Notice>
      ))}
    </Dialog>
  );
}

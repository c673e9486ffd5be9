import { FileCode } from 'lucide-react';
import dynamic from 'next/dynamic';
import { useState, type ReactNode } from 'react';
import { Button, type ButtonProps } from '../ui/button';
import type { ExportSubject } from './export-dialog';

const ExportDialog = dynamic(() => import('./export-dialog'));

export function ExportButton({
  subject,
  children = 'Make it permanent',
  ...button
}: ButtonProps & { subject: ExportSubject }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={FileCode} {...button} onClick={() => setOpen(true)}>
        {children}
      </Button>
      {open && <ExportDialog {...subject} onClose={() => setOpen(false)} />}
    </>
  );
}

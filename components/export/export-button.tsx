import { FileCode } from 'lucide-react';
import dynamic from 'next/dynamic';
import { useState, type ReactNode } from 'react';
import { useStatus } from '../api/queries';
import { Button, type ButtonProps } from '../ui/button';
import type { ExportSubject } from './export-dialog';

const ExportDialog = dynamic(() => import('./export-dialog'));

export function ExportButton({
  subject,
  children,
  ...button
}: Omit<ButtonProps, 'children'> & { subject: ExportSubject; children?: string }): ReactNode {
  const [open, setOpen] = useState(false);
  // An edit of a file is permanent already.
  const isFiles = useStatus().data?.source.kind === 'files';
  const label = children ?? (isFiles ? 'Export' : 'Make it permanent');
  return (
    <>
      <Button icon={FileCode} {...button} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && <ExportDialog title={label} subject={subject} onClose={() => setOpen(false)} />}
    </>
  );
}

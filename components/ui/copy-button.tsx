import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { Button } from './button';

export async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast.success('Copied', { duration: 1500 });
  } catch {
    toast.error('The browser did not allow copying. Select the text instead.');
  }
}

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  return (
    <Button small variant="quiet" icon={Copy} aria-label={label} onClick={() => void copy(text)}>
      Copy
    </Button>
  );
}

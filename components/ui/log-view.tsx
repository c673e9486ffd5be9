import type { ReactNode } from 'react';
import { visible } from '@/lib/model/text/visible';

export function LogView({ label, text }: { label: string; text: string }): ReactNode {
  return (
    // Reversed, so that it opens scrolled to its end, where the crash is.
    <div role="group" aria-label={label} tabIndex={0} className="flex max-h-80 flex-col-reverse overflow-y-auto card">
      <pre className="p-3 text-xs/5 wrap-anywhere whitespace-pre-wrap">{visible(text)}</pre>
    </div>
  );
}

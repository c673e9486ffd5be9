import type { ReactNode } from 'react';
import { CopyButton } from './copy-button';

/** Text with a Copy button. */
export function CodeBlock({ title, text, copyLabel }: { title: string; text: string; copyLabel: string }): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <div className="flex items-center justify-between">
        <span className="text-xs font-medium text-muted">{title}</span>
        <CopyButton text={text} label={copyLabel} />
      </div>
      <code className="rounded-md bg-sunken px-3 py-2 text-xs/5 wrap-anywhere whitespace-pre-wrap">{text}</code>
    </div>
  );
}

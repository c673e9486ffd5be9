import type { ReactNode } from 'react';
import { CopyButton } from '../ui/copy-button';

export function KubectlCommand({
  command,
  title = 'The same with kubectl',
}: {
  command: string;
  title?: string;
}): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <div className="flex items-center justify-between">
        <span className="text-xs font-medium text-muted">{title}</span>
        <CopyButton text={command} label="Copy the kubectl command" />
      </div>
      <code className="rounded-md bg-sunken px-3 py-2 text-xs/5 break-all">{command}</code>
      {command.includes('${MASKED_') && (
        <p className="text-xs text-muted">Set each MASKED_ variable to its secret first.</p>
      )}
    </div>
  );
}

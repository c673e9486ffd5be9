import type { ReactNode } from 'react';
import { CodeBlock } from '../ui/code-block';

export function KubectlCommand({
  command,
  title = 'Equivalent kubectl command',
}: {
  command: string;
  title?: string;
}): ReactNode {
  if (!command) return null;
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <CodeBlock title={title} text={command} copyLabel="Copy the kubectl command" />
      {command.includes('${MASKED_') && (
        <p className="text-xs text-muted">Before you run it, set each MASKED_ variable to its secret value.</p>
      )}
    </div>
  );
}

import type { ReactNode } from 'react';
import type { Container } from '@/lib/model/container';
import { CAUSE_LABELS, type Verdict } from '@/lib/model/verdict';
import { EndingText } from './ending-text';

export function VerdictText({ container, verdict }: { container: Container; verdict: Verdict }): ReactNode {
  const { trouble, lastTermination } = container;
  return (
    <div className="flex min-w-0 flex-col gap-0.5 wrap-anywhere">
      <p>
        <span className="font-medium">{CAUSE_LABELS[verdict.cause]}</span>
        {verdict.cause !== 'unknown' && <span className="text-xs text-muted"> · {verdict.confidence}</span>}
      </p>
      <p>{verdict.summary}</p>
      {trouble === 'restarting' && lastTermination && (
        <p className="text-xs text-muted">
          <EndingText termination={lastTermination} />
        </p>
      )}
    </div>
  );
}

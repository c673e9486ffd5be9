import type { ReactNode } from 'react';
import { CAUSE_LABELS, type Verdict } from '@/lib/model/api/verdict';

export function VerdictText({ verdict, children }: { verdict: Verdict; children?: ReactNode }): ReactNode {
  const { cause, confidence, summary, quote, alternatives } = verdict;
  return (
    <div className="flex min-w-0 flex-col gap-0.5 wrap-anywhere">
      <p>
        <span className="font-medium">{CAUSE_LABELS[cause]}</span>
        {cause !== 'unknown' && <span className="text-xs text-muted"> · {confidence}</span>}
      </p>
      <p>{summary}</p>
      {quote && (
        <blockquote className="my-0.5 line-clamp-4 border-l-2 pl-2 font-mono text-xs text-muted">{quote}</blockquote>
      )}
      {children}
      {alternatives.length > 0 && (
        <p className="text-xs text-muted">
          Also possible: {alternatives.map((other) => CAUSE_LABELS[other]).join(' · ')}
        </p>
      )}
    </div>
  );
}

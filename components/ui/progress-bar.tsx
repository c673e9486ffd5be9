import type { ReactNode } from 'react';

interface ProgressBarProps {
  label: string;
  done: number;
  /** Null while it is not known. */
  total: number | null;
  /** What a screen reader says in place of the numbers. */
  text: string;
}

export function ProgressBar({ label, done, total, text }: ProgressBarProps): ReactNode {
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={total ? done : undefined}
      aria-valuemax={total || undefined}
      aria-valuetext={text}
      className="h-1.5 w-48 overflow-hidden rounded-full bg-surface ring-1 ring-edge"
    >
      <div className="h-full bg-accent" style={{ width: `${total ? (100 * done) / total : 0}%` }} />
    </div>
  );
}

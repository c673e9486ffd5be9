import type { ReactNode } from 'react';

export function Skeleton({ rows, label }: { rows: number; label: string }): ReactNode {
  return (
    <div role="status" aria-label={label} className="divide-y card">
      {Array.from({ length: rows }, (_, row) => (
        <div key={row} className="space-y-2 p-4 motion-safe:animate-pulse">
          <div className="h-3 w-1/4 rounded bg-line" />
          <div className="h-3 w-2/3 rounded bg-sunken" />
        </div>
      ))}
    </div>
  );
}

import clsx from 'clsx';
import type { ReactNode } from 'react';

interface DiffLinesProps {
  label: string;
  lines: { text: string; added?: boolean; removed?: boolean }[];
}

export function DiffLines({ label, lines }: DiffLinesProps): ReactNode {
  return (
    <div role="group" aria-label={label} className="rounded-md bg-sunken py-2 font-mono text-xs/5">
      {lines.map(({ text, added, removed }, index) => (
        <div
          key={index}
          className={clsx(
            'px-3 wrap-anywhere whitespace-pre-wrap',
            added && 'bg-good-soft text-good',
            removed && 'bg-bad-soft text-bad',
          )}
        >
          {(added && '+ ') || (removed && '- ') || '  '}
          {text}
        </div>
      ))}
    </div>
  );
}

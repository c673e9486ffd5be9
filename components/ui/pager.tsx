import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount } from '@/lib/model/text/format';
import { Button } from './button';

interface PagerProps {
  /** From 0. */
  page: number;
  pages: number;
  onChange(page: number): void;
}

export function Pager({ page, pages, onChange }: PagerProps): ReactNode {
  if (pages <= 1) return null;
  return (
    <div role="group" aria-label="Pages" className="flex items-center justify-center gap-3">
      <Button icon={ChevronLeft} aria-label="Previous page" disabled={page === 0} onClick={() => onChange(page - 1)} />
      <span role="status" className="text-muted tabular-nums">
        Page {formatCount(page + 1)} of {formatCount(pages)}
      </span>
      <Button
        icon={ChevronRight}
        aria-label="Next page"
        disabled={page >= pages - 1}
        onClick={() => onChange(page + 1)}
      />
    </div>
  );
}

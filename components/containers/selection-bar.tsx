import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { MAX_CONTAINERS_IN_A_BATCH } from '@/lib/model/api/batch';
import { countOf } from '@/lib/model/text/format';
import { Button } from '../ui/button';
import type { ContainerSelection } from './use-selection';

/** Its children are the buttons that act on the selection. */
export function SelectionBar({
  selection: { ids, clear },
  children,
}: {
  selection: ContainerSelection;
  children: ReactNode;
}): ReactNode {
  if (ids.size === 0) return null;
  return (
    <div
      role="group"
      aria-label="Selection"
      className="flex flex-wrap items-center gap-2 rounded-lg border bg-accent-soft px-4 py-2"
    >
      <span role="status" className="mr-2 font-medium">
        {countOf(ids.size, 'container')} selected
        {ids.size > MAX_CONTAINERS_IN_A_BATCH && `. A batch includes only the first ${MAX_CONTAINERS_IN_A_BATCH}`}
      </span>
      {children}
      <Button variant="quiet" icon={X} className="ml-auto" onClick={clear}>
        Clear
      </Button>
    </div>
  );
}

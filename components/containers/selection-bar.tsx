import { ShieldPlus, SlidersHorizontal, Wrench, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { MAX_CONTAINERS_IN_A_BATCH } from '@/lib/model/api/batch';
import { countOf } from '@/lib/model/text/format';
import { BulkButton } from '../bulk/bulk-button';
import { Button } from '../ui/button';
import type { ContainerSelection } from './use-selection';

export function SelectionBar({ selection: { ids, clear } }: { selection: ContainerSelection }): ReactNode {
  if (ids.size === 0) return null;
  const select = async (): Promise<string[]> => [...ids].slice(0, MAX_CONTAINERS_IN_A_BATCH);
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
      <BulkButton icon={ShieldPlus} action={{ type: 'ensure' }} select={select}>
        Ensure probes
      </BulkButton>
      <BulkButton icon={Wrench} action="fix" select={select}>
        Apply a rule&apos;s fix
      </BulkButton>
      <BulkButton icon={SlidersHorizontal} action="set" select={select}>
        Set a field
      </BulkButton>
      <Button variant="quiet" icon={X} className="ml-auto" onClick={clear}>
        Clear
      </Button>
    </div>
  );
}

import { useCallback, useState } from 'react';
import { toast } from 'sonner';
import { messageOf } from '@/lib/model/api/errors';
import type { ContainerFilter } from '../api/queries';
import { useMatchingIds } from '../bulk/use-matching-ids';

export interface ContainerSelection {
  ids: ReadonlySet<string>;
  set(id: string, selected: boolean): void;
  /** Also the rows that are not in view. */
  selectAll(): void;
  clear(): void;
}

/** The selection is kept when the filter changes, so that several searches can add up to one batch. */
export function useSelection(filter: ContainerFilter): ContainerSelection {
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const matchingIds = useMatchingIds();
  const set = useCallback((id: string, selected: boolean): void => {
    setIds((present) => new Set(selected ? [...present, id] : [...present].filter((other) => other !== id)));
  }, []);
  return {
    ids,
    set,
    selectAll: () =>
      void matchingIds(filter).then(
        (matching) => setIds((present) => new Set([...present, ...matching])),
        (error: unknown) => toast.error('Could not list the containers', { description: messageOf(error) }),
      ),
    clear: () => setIds(new Set()),
  };
}

import { useCallback, useState } from 'react';
import { toast } from 'sonner';
import { MAX_CONTAINERS_IN_A_BATCH } from '@/lib/model/api/batch';
import { messageOf } from '@/lib/model/api/errors';

export interface ContainerSelection {
  ids: ReadonlySet<string>;
  set(id: string, selected: boolean): void;
  /** Also the rows that are not in view. */
  selectAll(): void;
  clear(): void;
  /** As many as one batch takes. */
  forBatch(): Promise<string[]>;
}

/** The selection is kept when the filter changes, so that several searches can add up to one batch. */
export function useSelection(matchingIds: () => Promise<string[]>): ContainerSelection {
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const set = useCallback((id: string, selected: boolean): void => {
    setIds((present) => new Set(selected ? [...present, id] : [...present].filter((other) => other !== id)));
  }, []);
  return {
    ids,
    set,
    selectAll: () =>
      void matchingIds().then(
        (matching) => setIds((present) => new Set([...present, ...matching])),
        (error: unknown) => toast.error('Could not list the containers', { description: messageOf(error) }),
      ),
    clear: () => setIds(new Set()),
    forBatch: async () => [...ids].slice(0, MAX_CONTAINERS_IN_A_BATCH),
  };
}

import { useQueryClient } from '@tanstack/react-query';
import { toast } from 'sonner';
import { MAX_CONTAINERS_IN_A_BATCH } from '@/lib/model/api/batch';
import { countOf } from '@/lib/model/text/format';
import { containersQuery, type ContainerFilter } from '../api/queries';

/** Says so if a batch cannot take all that match. */
export function idsForBatch(ids: string[], total: number): string[] {
  if (total > ids.length) {
    toast.warning(`Selected only the first ${countOf(ids.length, 'container')} of ${total.toLocaleString('en')}`, {
      description: 'This is the limit for one batch. Narrow the filter to select the rest.',
    });
  }
  return ids;
}

/** Fetches the ids of the containers that match a filter. */
export function useMatchingIds(): (filter: ContainerFilter) => Promise<string[]> {
  const client = useQueryClient();
  return async (filter) => {
    const { containers, total } = await client.fetchQuery(
      containersQuery({ ...filter, limit: MAX_CONTAINERS_IN_A_BATCH }),
    );
    return idsForBatch(
      containers.map(({ id }) => id),
      total,
    );
  };
}

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Change } from '@/lib/model/api/change';
import type { ProbeEdits } from '@/lib/model/probe/probe-edit';
import { post } from '../api/client';
import { useStatus } from '../api/queries';
import type { EditedContainer } from '../changes/change-commands';
import { useDebounced } from '../ui/use-debounced';

export interface DryRun {
  /** While `pending`, this is the result of an earlier edit. */
  change: Change | undefined;
  error: Error | null;
  pending: boolean;
  retry(): void;
}

/** Dry-runs the edit once typing pauses. Null skips the dry run. */
export function useDryRun({ id, revision, direct }: EditedContainer, probes: ProbeEdits | null): DryRun {
  return useDryRunAt('changes', probes && { containerId: id, baseRevision: revision, probes, direct });
}

export function useDryRunAt(path: string, request: object | null): DryRun {
  const wanted = request ? JSON.stringify({ ...request, dryRun: true }) : '';
  const asked = useDebounced(wanted, 300);
  // It runs again when Probedeck or the cluster comes back.
  const { data: status, isError } = useStatus();
  const reachable = !isError && status?.source.synced && status.source.state !== 'stale';
  const { data, error, errorUpdateCount, isFetching, refetch } = useQuery({
    queryKey: ['dry-run', path, asked, reachable],
    queryFn: async ({ signal }) => ({ asked, change: await post<Change>(path, JSON.parse(asked), signal) }),
    enabled: asked !== '',
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  // Repeating an accepted dry run must not disable Apply, which would lose a click.
  const isAccepted = reachable && data?.asked === asked && errorUpdateCount === 0;
  const pending = wanted !== asked || (isFetching && !isAccepted);
  return { change: data?.change, error: pending ? null : error, pending, retry: () => void refetch() };
}

import { useMutation } from '@tanstack/react-query';
import { LoaderCircle, ShieldAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { DEFAULT_AT_ONCE, MAX_AT_ONCE, type Batch } from '@/lib/model/api/batch';
import { isProbedeckError } from '@/lib/model/api/errors';
import { countOf, truncate } from '@/lib/model/text/format';
import type { BatchAction } from '@/lib/model/api/requests';
import { useBatchPreview } from '../api/batch-queries';
import { newKey, post } from '../api/client';
import { useStatus } from '../api/queries';
import { useNavigate } from '../context/link';
import { ExportButton } from '../export/export-button';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Select } from '../ui/fields';
import { FooterError } from '../ui/footer-error';
import { Notice } from '../ui/notice';
import { useDebounced } from '../ui/use-debounced';
import { FieldChoice, RuleChoice } from './action-fields';
import { BatchPreview } from './batch-preview';

export interface BatchProposal {
  containerIds: string[];
  action: BatchAction | 'fix' | 'set';
}

const TITLES = {
  ensure: 'Ensure probes',
  fix: "Apply a rule's fix",
  set: 'Set a field',
  tune: 'Apply recommendations',
};
const PACES = [1, DEFAULT_AT_ONCE, 5, 10, MAX_AT_ONCE].map(
  (count) => [String(count), `Then ${count} at a time`] as const,
);

export default function BulkDialog({
  containerIds: all,
  action: given,
  onClose,
}: BatchProposal & { onClose(): void }): ReactNode {
  const navigate = useNavigate();
  const status = useStatus().data;
  const paced = status?.source.kind === 'cluster';
  const [dialogKey] = useState(newKey);
  const [containerIds, setContainerIds] = useState(all);
  const [atOnce, setAtOnce] = useState(DEFAULT_AT_ONCE);
  const [chosen, setChosen] = useState(typeof given === 'string' ? null : given);
  const wanted = JSON.stringify(chosen);
  const asked = useDebounced(wanted, 400);
  const action = JSON.parse(asked) as BatchAction | null;
  const preview = useBatchPreview(containerIds, action);
  const batch = wanted === asked && !preview.isFetching && !preview.error ? preview.data : undefined;
  const previewed =
    batch && action ? { containerIds: batch.items.flatMap((item) => item.containerIds), action } : undefined;

  const start = useMutation({
    // Every risk is on the screen, and the revision makes the server refuse the batch if they change.
    mutationFn: ({ revision }: Batch) =>
      post<Batch>('batches', {
        containerIds,
        action,
        atOnce,
        confirm: true,
        baseRevision: revision,
        idempotencyKey: `${dialogKey} ${revision}`,
      }),
    onError: (error) => isProbedeckError(error, 'conflict') && void preview.refetch(),
    onSuccess: ({ id }) => {
      navigate(`/batches/${id}`);
      onClose();
    },
  });

  const outcome = (): ReactNode => {
    if (!chosen) return null;
    if (containerIds.length === 0) return <Notice tone="neutral">There are no containers left to change.</Notice>;
    if (batch) {
      const without = (ids: string[]): string[] => containerIds.filter((id) => !ids.includes(id));
      return (
        <BatchPreview
          batch={batch}
          paced={paced}
          onLeaveOut={(items) => setContainerIds(without(items.flatMap((item) => item.containerIds)))}
        />
      );
    }
    if (!preview.error || preview.isFetching)
      return (
        <Notice role="status" tone="neutral" icon={LoaderCircle}>
          Checking each workload with a dry run…
        </Notice>
      );
    return (
      <Notice role="alert" tone="bad">
        <p>{preview.error.message}</p>
        <Button small className="mt-2" onClick={() => void preview.refetch()}>
          Try again
        </Button>
      </Notice>
    );
  };

  const count = batch?.items.length ?? 0;
  const risky = batch?.items.some(({ risks }) => risks.length > 0);
  const verb = risky ? 'Accept the risks and apply' : `Apply${count > 1 ? ` to ${countOf(count, 'workload')}` : ''}`;
  const leftOut = all.length - containerIds.length;
  return (
    <Dialog
      title={typeof given === 'string' ? TITLES[given] : (batch?.title ?? TITLES[given.type])}
      description={
        <>
          {countOf(containerIds.length, 'container')} selected.{' '}
          {leftOut > 0 && (
            <button type="button" className="cursor-pointer link" onClick={() => setContainerIds(all)}>
              Include the {leftOut} excluded
            </button>
          )}
        </>
      }
      onClose={onClose}
      footer={
        <>
          {status?.protected && (
            <div className="w-full">
              <Notice tone="warn" icon={ShieldAlert}>
                {status.protected}
              </Notice>
            </div>
          )}
          {start.error && <FooterError error={start.error} />}
          {paced && count > 2 && (
            <div className="mr-auto">
              <Select
                label="Workloads at a time"
                value={String(atOnce)}
                options={PACES}
                onChange={(pace) => setAtOnce(Number(pace))}
              />
            </div>
          )}
          <ExportButton
            disabled={count === 0}
            subject={{
              path: 'batches',
              body: previewed,
              git: previewed && { edits: previewed },
              description: `${batch?.title}, in ${countOf(count, 'workload')}`,
            }}
          />
          <Button onClick={onClose}>Cancel</Button>
          <Button
            variant={risky || status?.protected ? 'danger' : 'primary'}
            disabled={count === 0 || !status}
            busy={start.isPending}
            onClick={() => batch && start.mutate(batch)}
          >
            {status?.protected ? `${verb} on ${truncate(status.source.name, 24)}` : verb}
          </Button>
        </>
      }
    >
      {given === 'fix' && <RuleChoice containerIds={all} onChange={setChosen} />}
      {given === 'set' && <FieldChoice onChange={setChosen} />}
      {outcome()}
    </Dialog>
  );
}

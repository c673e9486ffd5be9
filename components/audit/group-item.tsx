import { useQueryClient } from '@tanstack/react-query';
import clsx from 'clsx';
import { ChevronRight, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FindingGroup, Grouping } from '@/lib/model/api/audit-report';
import { MAX_CONTAINERS_IN_A_BATCH } from '@/lib/model/api/batch';
import { findingsQuery, type FindingFilter } from '../api/audit-queries';
import { BulkButton } from '../bulk/bulk-button';
import { FindingList } from './finding-list';
import { SeverityCountBadges } from './severity-badge';

interface GroupItemProps {
  group: FindingGroup;
  by: Grouping;
  filter: FindingFilter;
  open: boolean;
  onToggle(): void;
}

export function GroupItem({ group, by, filter, open, onToggle }: GroupItemProps): ReactNode {
  const client = useQueryClient();
  const { key, title, about, advice, counts, fixable, observed } = group;
  const own = { ...filter, [by]: key };
  const selectFixable = async (): Promise<string[]> => {
    const { findings } = await client.fetchQuery(
      findingsQuery({ ...own, fixable: true, limit: MAX_CONTAINERS_IN_A_BATCH }),
    );
    return findings.map(({ containerId }) => containerId);
  };
  return (
    <li aria-label={title}>
      <div className={clsx('flex flex-wrap items-center gap-x-3 gap-y-1 py-2 pr-4 pl-2', open && 'bg-sunken')}>
        <h3 className="min-w-0 grow basis-64">
          <button
            type="button"
            aria-expanded={open}
            className="flex w-full cursor-pointer gap-1.5 py-1 text-left"
            onClick={onToggle}
          >
            <ChevronRight aria-hidden className={clsx('mt-0.5 size-4 shrink-0 text-muted', open && 'rotate-90')} />
            <span className="min-w-0 wrap-anywhere">
              <span className="mr-2 font-medium">{title}</span>{' '}
              <span className="text-xs text-muted">
                {by === 'rule' ? <code className="whitespace-nowrap">{key}</code> : about}
              </span>
            </span>
          </button>
        </h3>
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1 pl-5.5">
          {observed > 0 && <span className="text-xs text-warn">{observed} with runtime evidence</span>}
          <SeverityCountBadges counts={counts} />
          {by === 'rule' && (
            <div className="flex justify-end sm:w-32">
              {fixable > 0 && (
                <BulkButton small icon={Wrench} action={{ type: 'fix', rule: key }} select={selectFixable}>
                  {fixable === 1 ? 'Preview the fix' : `Preview ${Math.min(fixable, MAX_CONTAINERS_IN_A_BATCH)} fixes`}
                </BulkButton>
              )}
            </div>
          )}
        </div>
      </div>
      {open && by === 'rule' && (
        <p className="bg-sunken pr-4 pb-3 pl-7.5 text-muted *:max-w-4xl">
          <span className="block">
            {about} <span className="text-ink">{advice}</span>
          </span>
        </p>
      )}
      {open && <FindingList filter={own} />}
    </li>
  );
}

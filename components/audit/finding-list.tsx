import { useState, type ReactNode } from 'react';
import { MAX_PAGE_SIZE } from '@/lib/model/api/container-query';
import { formatLocation } from '@/lib/model/files/location';
import { useFindings, type FindingFilter } from '../api/audit-queries';
import { Link } from '../context/link';
import { ShowMore } from '../ui/long-list';
import { Notice } from '../ui/notice';
import { FindingItem } from './finding-item';
import { FindingFix } from './finding-fix';

const PAGE_SIZE = 25;

export function FindingList({ filter }: { filter: FindingFilter }): ReactNode {
  const [limit, setLimit] = useState(PAGE_SIZE);
  const { data, error } = useFindings({ ...filter, limit });
  if (!data) {
    return error ? (
      <Notice banner tone="bad">
        {error.message}
      </Notice>
    ) : (
      <p role="status" className="px-4 py-3 text-muted">
        Loading findings…
      </p>
    );
  }
  const left = data.total - data.findings.length;
  return (
    <div className="flex flex-col">
      <ul aria-label="Findings" className="divide-y">
        {data.findings.map((finding) => {
          const { containerId, rule, probe, workload, container, namespace, location, locked } = finding;
          const heading = (
            <Link href={`/containers/${containerId}`} className="font-medium link">
              {workload.name} / {container}
            </Link>
          );
          const where = [
            `${workload.kind} in ${namespace}`,
            location?.environment,
            location && formatLocation(location),
          ]
            .filter(Boolean)
            .join(' · ');
          return (
            <FindingItem key={`${containerId} ${rule} ${probe}`} finding={finding} heading={heading} where={where}>
              <FindingFix finding={finding} containerId={containerId} locked={locked} />
            </FindingItem>
          );
        })}
      </ul>
      {left > 0 && (
        <div className="flex justify-center border-t py-2 text-xs text-muted">
          {limit < MAX_PAGE_SIZE ? (
            <ShowMore left={left} onClick={() => setLimit(4 * limit)} />
          ) : (
            `Narrow the search to see the other ${left}.`
          )}
        </div>
      )}
    </div>
  );
}

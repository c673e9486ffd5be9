import { useState, type ReactNode } from 'react';
import { shortfallOf } from '@/lib/model/api/batch';
import { useBatches } from '../api/batch-queries';
import { Ago } from '../api/clock';
import { StateBadge } from '../changes/state-badge';
import { Link } from '../context/link';
import { Button } from '../ui/button';
import { Section } from '../ui/section';
import { BatchProgress } from './batch-progress';

const PAGE_SIZE = 3;

export function BatchList(): ReactNode {
  const [limit, setLimit] = useState(PAGE_SIZE);
  const { batches = [], next } = useBatches(limit).data ?? {};
  if (batches.length === 0) return null;
  return (
    <Section title="Batches">
      <ul className="divide-y card">
        {batches.map((batch) => (
          <li
            key={batch.id}
            className="grid items-start gap-x-4 gap-y-2 px-4 py-3 sm:grid-cols-[7.5rem_minmax(0,1fr)] md:grid-cols-[7.5rem_minmax(0,1fr)_18rem]"
          >
            <div>
              <StateBadge state={shortfallOf(batch)?.state ?? batch.state} />
            </div>
            <div className="wrap-anywhere">
              <Link href={`/batches/${batch.id}`} className="font-medium link">
                {batch.title}
              </Link>
              <p className="text-muted">{batch.detail}</p>
              <p className="text-xs text-muted">
                by {batch.actor} · <Ago time={batch.createdAt} />
              </p>
            </div>
            <div className="pt-1.5 sm:max-md:col-start-2">
              <BatchProgress batch={batch} />
            </div>
          </li>
        ))}
      </ul>
      {next && (
        <Button small className="self-center" onClick={() => setLimit(limit + 10)}>
          Show older batches
        </Button>
      )}
    </Section>
  );
}

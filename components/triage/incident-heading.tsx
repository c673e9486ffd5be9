import { Siren } from 'lucide-react';
import type { ReactNode } from 'react';
import { listOf, truncate } from '@/lib/model/text/format';
import type { Incident } from '@/lib/model/api/incident';
import { Ago } from '../api/clock';
import { Badge } from '../ui/badge';

export function IncidentHeading({ incident: { summary, since, changes, advice } }: { incident: Incident }): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-1 wrap-anywhere">
      <p className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
        <Badge tone="bad" icon={Siren}>
          Incident
        </Badge>
        <span>
          started <Ago time={since} />
        </span>
      </p>
      <h2 className="text-base font-medium">{summary}</h2>
      {changes.length > 0 && <p>What changed: {truncate(listOf(changes), 300)}.</p>}
      {advice && <p className="text-muted">{advice}</p>}
    </div>
  );
}

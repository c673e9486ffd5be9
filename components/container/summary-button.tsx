import { ClipboardCopy } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Change } from '@/lib/model/api/change';
import type { ContainerDetail } from '@/lib/model/api/container';
import { inContext } from '@/lib/model/api/context';
import { incidentSummary } from '@/lib/model/api/incident-summary';
import { useHistory, useIncidentOf, useStatus } from '../api/queries';
import { useTabContext } from '../context/tab-context';
import { useRange } from '../history/use-range';
import { Button } from '../ui/button';
import { copy } from '../ui/copy-button';

export function SummaryButton({ container, changes }: { container: ContainerDetail; changes: Change[] }): ReactNode {
  const context = useTabContext();
  const status = useStatus().data;
  const history = useHistory(container.id, useRange()[0]).data;
  const incident = useIncidentOf(container);
  const link = (): string => location.origin + inContext(`/containers/${container.id}`, context);
  return (
    <Button
      icon={ClipboardCopy}
      disabled={!status || !history}
      onClick={() =>
        status &&
        history &&
        void copy(
          incidentSummary({
            cluster: status.source.name,
            link: link(),
            now: status.now,
            container,
            incident,
            history,
            changes,
          }),
        )
      }
    >
      Copy incident summary
    </Button>
  );
}

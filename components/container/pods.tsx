import { Check, History, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ContainerDetail } from '@/lib/model/api/container';
import { countOf } from '@/lib/model/text/format';
import { Ago } from '../api/clock';
import { EndingText } from '../triage/ending-text';
import { Badge } from '../ui/badge';
import { DataTable } from '../ui/data-table';
import { Notice } from '../ui/notice';
import { Section } from '../ui/section';

export function Pods({ container: { pods, podList } }: { container: ContainerDetail }): ReactNode {
  const shown = podList.length < pods.total ? `; the worst ${podList.length} are shown` : '';
  return (
    <Section title="Pods" aside={pods.total > 0 && `${pods.ready} of ${pods.total} ready${shown}`}>
      {pods.outdated > 0 && (
        <Notice tone="warn" icon={History}>
          {countOf(pods.outdated, 'pod')} of {pods.total} still on an older pod template. The running probes may differ
          from those above.
        </Notice>
      )}
      {podList.length === 0 ? (
        <p className="card p-4 text-muted">This workload has no pods.</p>
      ) : (
        <DataTable label="Pod list" columns={['Pod', 'State', 'Restarts', 'Last termination', 'Node', 'Created']}>
          {podList.map(({ uid, name, outdated, state, ready, restarts, lastTermination, node, createdAt }) => (
            <tr key={uid}>
              <td>
                <code className="text-xs whitespace-nowrap">{name}</code>{' '}
                {outdated && <Badge tone="warn">older template</Badge>}
              </td>
              <td className="whitespace-nowrap">
                {state}{' '}
                <Badge tone={ready ? 'good' : 'neutral'} icon={ready ? Check : X}>
                  {ready ? 'ready' : 'not ready'}
                </Badge>
              </td>
              <td className="tabular-nums">{restarts}</td>
              <td className="min-w-56">
                {lastTermination ? <EndingText termination={lastTermination} /> : <span className="text-muted">–</span>}
              </td>
              <td className="whitespace-nowrap text-muted">{node ?? '–'}</td>
              <td className="text-muted">
                <Ago time={createdAt} />
              </td>
            </tr>
          ))}
        </DataTable>
      )}
    </Section>
  );
}

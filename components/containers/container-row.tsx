import clsx from 'clsx';
import { memo, type ReactNode } from 'react';
import type { Container, LastTermination, ListedContainer } from '@/lib/model/api/container';
import { describeHandler, describeProbe } from '@/lib/model/probe/describe-probe';
import { FAILURE_LABELS } from '@/lib/model/probe/failure';
import { capitalise } from '@/lib/model/text/format';
import { PROBE_TYPES, readSetting, type Probes, type ProbeType, type TimingField } from '@/lib/model/probe/probe';
import { CAUSE_LABELS, describeEnding, type Ending } from '@/lib/model/api/verdict';
import { Ago } from '../api/clock';
import { ActionButton } from '../changes/action-button';
import { Link } from '../context/link';
import { Sparkline } from '../history/sparkline';
import { TroubleBadge } from '../triage/trouble-badge';
import { Checkbox } from '../ui/checkbox';

export const ROW_HEIGHT = 52;

const SHORT_ENDINGS: Record<Ending['by'], string> = {
  liveness: 'Liveness kill',
  startup: 'Startup kill',
  oom: 'Out of memory',
  exit: 'App exit',
  'start-error': 'Start error',
  hook: 'Hook failed',
  update: 'Pod changed',
  sibling: 'Sibling exited',
  sandbox: 'New sandbox',
  node: 'Node restart',
  unknown: 'Signal',
};

function Lines({ title, first, second }: { title?: string; first: ReactNode; second?: ReactNode }): ReactNode {
  return (
    <div title={title} className="min-w-0">
      <div className="truncate">{first}</div>
      <div className="truncate text-2xs text-muted tabular-nums">{second}</div>
    </div>
  );
}

function None({ children }: { children: ReactNode }): ReactNode {
  return <span className="text-muted">{children}</span>;
}

function ProbeCell({ type, probes }: { type: ProbeType; probes: Probes }): ReactNode {
  const probe = probes[type];
  if (!probe) return <None>none</None>;
  const shown = (field: TimingField): string | number => {
    const setting = readSetting(probe, field);
    return setting.state === 'unknown' ? '?' : setting.value;
  };
  const handler = describeHandler(probe);
  // The column is narrow, and "GET" and "on port" would push the port itself out of it.
  const shortHandler = probe.exec ? handler : handler.replace('GET ', '').replace(' on port ', ' · ');
  return (
    <Lines
      title={[handler, ...describeProbe(type, probe, probes.startup !== null)].join('\n')}
      first={<code className="text-2xs">{shortHandler}</code>}
      second={`${shown('initialDelaySeconds')} s · ${shown('periodSeconds')} s · ${shown('timeoutSeconds')} s × ${shown('failureThreshold')}`}
    />
  );
}

function TerminationCell({ termination }: { termination: LastTermination | null }): ReactNode {
  if (!termination) return <None>–</None>;
  const { ending, exitCode, at } = termination;
  return (
    <Lines
      title={capitalise(describeEnding(ending))}
      first={`${SHORT_ENDINGS[ending.by]}${ending.certain ? '' : '?'}`}
      second={
        <>
          exit {exitCode} {at && '· '}
          {at && <Ago time={at} />}
        </>
      }
    />
  );
}

function FailuresCell({ container: { failures, activity } }: { container: ListedContainer }): ReactNode {
  const [most] = failures;
  if (!most && !activity) return <None>–</None>;
  return (
    <Lines
      title={failures
        .map(({ count, probe, kind }) => `At least ${count} × ${probe}: ${FAILURE_LABELS[kind]}`)
        .join('\n')}
      first={most && `${most.count}+ ${FAILURE_LABELS[most.kind]}`}
      second={activity && <Sparkline activity={activity} />}
    />
  );
}

function HealthCell({ container }: { container: Container }): ReactNode {
  const { trouble, verdict, pods } = container;
  const action = verdict?.actions[0];
  if (action) return <ActionButton compact container={container} action={action} />;
  if (!trouble || !verdict) return pods.outdated > 0 ? <None>{pods.outdated} on an older template</None> : null;
  return (
    <div className="flex items-center gap-2" title={verdict.summary}>
      <TroubleBadge trouble={trouble} recovered={verdict.recovered} />
      <span className="truncate text-muted">{CAUSE_LABELS[verdict.cause]}</span>
    </div>
  );
}

/** Memoised: react-query keeps the identity of a row that did not change. */
export const ContainerRow = memo(function ContainerRow({
  container,
  index,
  running,
  selected,
  onSelect,
}: {
  container: ListedContainer;
  index: number;
  running: boolean;
  selected: boolean;
  onSelect?(id: string, selected: boolean): void;
}): ReactNode {
  const { id, namespace, workload, file, name, role, probes, pods, restarts, trouble } = container;
  return (
    <tr
      aria-rowindex={index + 2}
      style={{ height: ROW_HEIGHT }}
      className="bg-surface *:shadow-[inset_0_-1px_var(--color-line)] hover:bg-sunken"
    >
      {/* A sticky cell is painted apart, so it sticks only where the table is wider than the window. */}
      <th scope="row" className="left-0 bg-inherit font-normal max-xl:sticky">
        <div className="flex items-center gap-3">
          {onSelect && (
            <Checkbox
              label={`Select ${workload.name} / ${name}${file ? ` in ${file}` : ''}`}
              checked={selected}
              onChange={(checked) => onSelect(id, checked)}
            />
          )}
          <Lines
            title={`${namespace}/${workload.name}/${name}${file ? ` in ${file}` : ''}`}
            first={
              <Link
                href={`/containers/${id}`}
                className="line-clamp-2 w-fit text-sm/4 font-medium wrap-anywhere whitespace-normal link -outline-offset-2"
              >
                {workload.name} / {name}
              </Link>
            }
            second={[file, namespace, workload.kind, role !== 'app' && role].filter(Boolean).join(' · ')}
          />
        </div>
      </th>
      {PROBE_TYPES.map((type) => (
        <td key={type}>
          <ProbeCell type={type} probes={probes} />
        </td>
      ))}
      {running && (
        <>
          <td className="text-right">
            <Lines
              first={
                <span className={clsx('tabular-nums', trouble === 'restarting' && 'font-semibold text-bad')}>
                  {restarts}
                </span>
              }
              second={pods.total > 0 ? `${pods.ready}/${pods.total} ready` : 'no pods'}
            />
          </td>
          <td>
            <TerminationCell termination={container.lastTermination} />
          </td>
          <td>
            <FailuresCell container={container} />
          </td>
          <td>
            <HealthCell container={container} />
          </td>
        </>
      )}
    </tr>
  );
});

import { Pencil, Plus } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import type { ContainerDetail, PodSummary } from '@/lib/model/api/container';
import { FIELD_LABELS } from '@/lib/model/probe/describe-change';
import { describeHandler, describeProbe } from '@/lib/model/probe/describe-probe';
import { FAILURE_LABELS } from '@/lib/model/probe/failure';
import { capitalise, countOf, formatLatency, sumOf } from '@/lib/model/text/format';
import { readSetting, TIMING_FIELDS, type Probe, type ProbeType } from '@/lib/model/probe/probe';
import { Ago } from '../api/clock';
import { Button } from '../ui/button';
import { LockNote } from '../ui/lock-note';

function Settings({ type, probe }: { type: ProbeType; probe: Probe }): ReactNode {
  const settings = TIMING_FIELDS.filter((field) => field !== 'successThreshold' || type === 'readiness').map(
    (field) => {
      const setting = readSetting(probe, field);
      const unit = field.endsWith('Seconds') ? ' s' : '';
      return [FIELD_LABELS[field], setting.state === 'unknown' ? setting.written : `${setting.value}${unit}`];
    },
  );
  const grace = probe.terminationGracePeriodSeconds;
  if (grace !== undefined) settings.push([FIELD_LABELS.terminationGracePeriodSeconds, `${grace} s`]);
  return (
    <dl className="flex flex-wrap gap-x-4 gap-y-1 text-xs">
      {settings.map(([label, value]) => (
        <div key={label}>
          <dt className="text-2xs text-muted">{label}</dt>
          <dd className="font-medium tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Counters({ type, pods }: { type: ProbeType; pods: PodSummary[] }): ReactNode {
  const counters = pods.flatMap(({ metrics, outdated }) => (outdated ? [] : (metrics?.probes[type] ?? [])));
  if (counters.length === 0) return null;
  const slowest = Math.max(...counters.map(({ latency }) => latency?.meanSeconds ?? 0));
  return (
    <p className="text-xs text-muted tabular-nums">
      Kubelet metrics: {sumOf(counters.map(({ passed }) => passed))} passed and{' '}
      {sumOf(counters.map(({ failed }) => failed))} failed in {countOf(counters.length, 'pod')}.
      {slowest > 0 && ` A successful probe takes ${formatLatency(slowest)} on average.`}
    </p>
  );
}

interface ProbeCardProps {
  container: ContainerDetail;
  type: ProbeType;
  canEdit: boolean;
  /** The element that says why it cannot be edited. */
  reasonId: string | undefined;
  onEdit(): void;
}

export function ProbeCard({
  container: { probes, failures, podList, limits, ports },
  type,
  canEdit,
  reasonId,
  onEdit,
}: ProbeCardProps): ReactNode {
  const titleId = useId();
  const limitId = useId();
  const limit = limits[type]?.all;
  const probe = probes[type];
  const verb = probe ? 'Edit' : 'Add';
  const [summary, ...rest] = describeProbe(type, probe, probes.startup !== null);
  return (
    <section aria-labelledby={titleId} className="flex min-w-0 flex-col gap-2.5 card p-4">
      <div className="flex items-center justify-between">
        <h3 id={titleId} className="font-medium">
          {capitalise(type)} probe {!probe && <span className="font-normal text-muted">· none</span>}
        </h3>
        <Button
          small
          icon={probe ? Pencil : Plus}
          disabled={!canEdit}
          aria-label={`${verb} ${type} probe`}
          aria-describedby={limit ? limitId : reasonId}
          onClick={onEdit}
        >
          {verb}
        </Button>
      </div>
      {probe && (
        <>
          <code className="line-clamp-6 rounded bg-sunken px-2 py-1 text-xs/5 wrap-anywhere whitespace-pre-wrap">
            {[
              describeHandler(probe, ports),
              ...(probe.httpGet?.httpHeaders ?? []).map(({ name, value }) => `${name}: ${value}`),
            ].join('\n')}
          </code>
          <Settings type={type} probe={probe} />
        </>
      )}
      <p className="text-muted">
        <span className={probe ? 'text-ink' : undefined}>{summary}</span> {rest.join(' ')}
      </p>
      {limit && <LockNote id={limitId}>{limit}</LockNote>}
      <Counters type={type} pods={podList} />
      <ul className="mt-auto text-xs text-warn empty:hidden">
        {failures
          .filter((failure) => failure.probe === type)
          .map(({ kind, count, lastAt }) => (
            <li key={kind}>
              At least {count} × {FAILURE_LABELS[kind]}, last reported <Ago time={lastAt} />
            </li>
          ))}
      </ul>
    </section>
  );
}

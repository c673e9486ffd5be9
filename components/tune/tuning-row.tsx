import type { ReactNode } from 'react';
import type { Tuning } from '@/lib/model/api/tuning';
import type { ContainerSelection } from '../containers/use-selection';
import { Link } from '../context/link';
import { Checkbox } from '../ui/checkbox';
import { describeEvidence, hasHeadroom, headlineOf } from './describe-tuning';
import { Gauges } from './gauges';
import { NextStep } from './next-step';
import { RiskBadge } from './risk-badge';

export function TuningRow({ tuning, selection }: { tuning: Tuning; selection: ContainerSelection }): ReactNode {
  const { containerId, namespace, workload, name, risk, headroom, evidence } = tuning;
  const title = `${workload.name} / ${name}`;
  return (
    <li
      aria-label={title}
      className="grid content-start gap-x-6 gap-y-3 px-4 py-3 md:grid-cols-[14rem_minmax(0,1fr)] lg:grid-cols-[14rem_minmax(0,1fr)_18rem]"
    >
      <div className="flex min-w-0 gap-3">
        <div className="mt-0.5">
          <Checkbox
            label={`Select ${title}`}
            checked={selection.ids.has(containerId)}
            onChange={(checked) => selection.set(containerId, checked)}
          />
        </div>
        <div className="flex min-w-0 flex-col items-start gap-1">
          <Link href={`/containers/${containerId}`} className="line-clamp-4 font-medium wrap-anywhere link">
            {title}
          </Link>
          <p className="line-clamp-3 text-xs wrap-anywhere text-muted">
            {workload.kind} in {namespace}
          </p>
          <RiskBadge risk={risk} />
        </div>
      </div>
      <div className="flex min-w-0 flex-col gap-2">
        <p className="wrap-anywhere">{headlineOf(tuning)}</p>
        {hasHeadroom(tuning) && (
          <>
            <Gauges headroom={headroom} />
            <p className="text-xs text-muted">{describeEvidence(evidence)}</p>
          </>
        )}
      </div>
      <div className="flex min-w-0 flex-col items-start gap-1.5 wrap-anywhere empty:hidden md:max-lg:col-start-2">
        <NextStep tuning={tuning} />
      </div>
    </li>
  );
}

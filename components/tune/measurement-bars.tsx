import type { ReactNode } from 'react';
import { isPending, type Measurement } from '@/lib/model/api/measurement';
import { countOf } from '@/lib/model/text/format';
import { useMeasurements } from '../api/tuning-queries';
import { ProgressBar } from '../ui/progress-bar';
import { StopButton } from './measure-button';

function MeasurementBar({ measurement: { id, containers, startedBy } }: { measurement: Measurement }): ReactNode {
  const text = (['done', 'failed', 'skipped', 'running', 'waiting'] as const)
    .map((state) => [containers.filter((each) => each.state === state).length, state] as const)
    .flatMap(([count, state]) => (count > 0 ? `${count} ${state}` : []))
    .join(' · ');
  return (
    <div role="group" aria-label="Measurement" className="flex flex-wrap items-center gap-x-4 gap-y-2 card px-4 py-2">
      <span className="font-medium">Measuring {countOf(containers.length, 'container')}</span>
      <ProgressBar
        label="Containers measured"
        done={containers.filter((each) => !isPending(each)).length}
        total={containers.length}
        text={text}
      />
      <span className="mr-auto text-xs wrap-anywhere text-muted tabular-nums">
        {text} · started by {startedBy}
      </span>
      <StopButton measurementId={id} />
    </div>
  );
}

/** A measurement of one container is shown in that container's row instead. */
export function MeasurementBars(): ReactNode {
  return useMeasurements()
    .data?.measurements.filter(({ state, containers }) => state === 'running' && containers.length > 1)
    .map((measurement) => <MeasurementBar key={measurement.id} measurement={measurement} />);
}

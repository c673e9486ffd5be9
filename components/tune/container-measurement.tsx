import type { ReactNode } from 'react';
import { ATTEMPTS_PER_CALL, isPending, type MeasuredContainer } from '@/lib/model/api/measurement';
import { sumOf } from '@/lib/model/text/format';
import { useMeasurements } from '../api/tuning-queries';
import { ProgressBar } from '../ui/progress-bar';
import { MeasureButton, StopButton } from './measure-button';

function Progress({ measured: { state, calls } }: { measured: MeasuredContainer }): ReactNode {
  const [done, total] = [sumOf(calls.map(({ attempts }) => attempts)), ATTEMPTS_PER_CALL * calls.length];
  const text = state === 'waiting' ? 'Waiting to be measured' : `Measuring: ${done} of ${total} attempts`;
  return (
    <div className="flex flex-col gap-1.5">
      <p className="text-xs text-muted tabular-nums">{text}</p>
      <ProgressBar label="Attempts made" done={done} total={total} text={text} />
    </div>
  );
}

/** The container's part in its latest measurement, and the button to start one if it is `offered`. */
export function ContainerMeasurement({ id, offered }: { id: string; offered: boolean }): ReactNode {
  const isOwn = ({ containerId }: MeasuredContainer): boolean => containerId === id;
  const measurement = useMeasurements().data?.measurements.find(({ containers }) => containers.some(isOwn));
  const measured = measurement?.containers.find(isOwn);
  if (measurement && measured && isPending(measured)) {
    return (
      <div className="flex items-center gap-3">
        <Progress measured={measured} />
        {measurement.containers.length === 1 && <StopButton measurementId={measurement.id} />}
      </div>
    );
  }
  return (
    <>
      {offered && <MeasureButton ids={[id]} />}
      {measured?.reason && <p className="text-xs text-warn">Last measurement: {measured.reason}</p>}
    </>
  );
}

import type { ReactNode } from 'react';
import type { Change } from '@/lib/model/api/change';
import { useSavedLogs } from '../api/queries';
import { LogView } from '../ui/log-view';
import { KubectlCommand } from './kubectl-command';
import { StepDiff } from './probe-diff';

export default function ChangeDetails({ change: { id, steps } }: { change: Change }): ReactNode {
  const { data, error } = useSavedLogs(id);
  return (
    <div className="mt-2 flex flex-col gap-3">
      {steps.map((step, index) => (
        <div key={index} className="grid items-start gap-3 md:grid-cols-2">
          {steps.length > 1 && (
            <p className="-mb-2 text-xs font-medium md:col-span-2">
              {step.workload.name} / {step.container}
            </p>
          )}
          <StepDiff step={step} />
          <KubectlCommand command={step.command} />
        </div>
      ))}
      {error && <p className="text-xs text-muted">{error.message}</p>}
      {data?.logs.map(({ pod, savedAt, text }) => (
        <div key={pod + savedAt} className="flex flex-col gap-1">
          <span className="text-xs font-medium text-muted">Log of {pod}, saved before the pod was replaced</span>
          <LogView label={`Saved log of ${pod}`} text={text} />
        </div>
      ))}
    </div>
  );
}

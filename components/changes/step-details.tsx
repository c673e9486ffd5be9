import type { ReactNode } from 'react';
import type { ChangeStep } from '@/lib/model/change';
import { KubectlCommand } from './kubectl-command';
import { ProbeDiff } from './probe-diff';

export default function StepDetails({ step }: { step: ChangeStep }): ReactNode {
  return (
    <div className="mt-2 grid items-start gap-3 md:grid-cols-2">
      <ProbeDiff before={step.before} after={step.after} />
      <KubectlCommand command={step.command} />
    </div>
  );
}

import clsx from 'clsx';
import { LoaderCircle, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Change } from '@/lib/model/api/change';
import { isProbedeckError } from '@/lib/model/api/errors';
import { KubectlCommand } from '../changes/kubectl-command';
import { StepDiff } from '../changes/probe-diff';
import { RevertNotice } from '../changes/revert-notice';
import { Button } from '../ui/button';
import { CodeBlock } from '../ui/code-block';
import { Notice } from '../ui/notice';
import { FindingChanges } from './finding-changes';
import type { DryRun } from './use-dry-run';

/** Omits what the reach, revert and replay notices already say. */
function cautionsOf({ risks, warnings, steps: [step] }: Change): string[] {
  const messages = risks
    .filter(({ code }) => code !== 'overruled' && code !== 'loop')
    .map(({ message }) => message.replace(` ${step?.reach}`, ''));
  return [...messages, ...warnings];
}

/** The change as the API server would make it. */
export function Preview({ dryRun: { change, error, pending, retry } }: { dryRun: DryRun }): ReactNode {
  const snippet = isProbedeckError(error) && error.details.snippet;
  if (snippet) {
    return (
      <>
        <Notice role="status" tone="warn">
          {error.message}
        </Notice>
        <CodeBlock title="Apply this yourself" text={snippet} copyLabel="Copy the snippet" />
      </>
    );
  }
  if (error) {
    return (
      <Notice role="status" tone={isProbedeckError(error, 'no-change') ? 'neutral' : 'bad'}>
        <p>{error.message}</p>
        {isProbedeckError(error, 'unreachable') && (
          <Button small className="mt-2" onClick={retry}>
            Try again
          </Button>
        )}
      </Notice>
    );
  }
  const step = change?.steps[0];
  // Nothing is to speak for a change that would cause a loop.
  const loops = change?.risks.some(({ code }) => code === 'loop');
  return (
    <>
      {pending || !change ? (
        <Notice role="status" tone="neutral" icon={LoaderCircle}>
          Checking the change with a dry run…
        </Notice>
      ) : (
        <Notice role="status" tone={loops ? 'neutral' : 'good'}>
          {change.detail}
        </Notice>
      )}
      {change && step && (
        <div aria-busy={pending} className={clsx('flex flex-col gap-3', pending && 'grayscale')}>
          <StepDiff step={step} />
          {change.findings && <FindingChanges shift={loops ? { ...change.findings, cleared: [] } : change.findings} />}
          <Notice tone="neutral" icon={RefreshCw}>
            {step.reach}
          </Notice>
          {step.takeBack && <RevertNotice takeBack={step.takeBack} />}
          {cautionsOf(change).map((message) => (
            <Notice key={message} tone="warn">
              {message}
            </Notice>
          ))}
          <KubectlCommand command={step.command} />
        </div>
      )}
    </>
  );
}

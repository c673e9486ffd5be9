import { Rocket } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ContainerDetail } from '@/lib/model/api/container';
import { listOf } from '@/lib/model/text/format';
import { offersRollback, type Action, type SuspectRollout } from '@/lib/model/api/verdict';
import { Ago } from '../api/clock';
import { ActionButton } from '../changes/action-button';
import { KubectlCommand } from '../changes/kubectl-command';
import { TroubleBadge } from '../triage/trouble-badge';
import { VerdictText } from '../triage/verdict-text';
import { Notice } from '../ui/notice';

function RolloutNotice({
  rollout: { at, changes, command },
  hasButton,
}: {
  rollout: SuspectRollout;
  hasButton: boolean;
}): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      <Notice tone="warn" icon={Rocket}>
        <strong>
          The failures started with a rollout, <Ago time={at} />.
        </strong>{' '}
        {!hasButton && 'Consider rolling back first. '}What changed: {listOf(changes)}.
      </Notice>
      <KubectlCommand title="Roll back with kubectl" command={command} />
    </div>
  );
}

function ActionOffer({
  container,
  action,
  optional,
}: {
  container: ContainerDetail;
  action: Action;
  optional: boolean;
}): ReactNode {
  return (
    <>
      <ActionButton container={container} action={action} optional={optional} />
      <p className="text-xs text-muted">
        <span className="font-medium text-ink">Why this fix:</span> {action.reasoning}
      </p>
    </>
  );
}

const LAYOUT = 'grid items-start gap-x-8 gap-y-3 card p-4 md:grid-cols-[minmax(0,1fr)_19rem]';

export function Diagnosis({ container }: { container: ContainerDetail }): ReactNode {
  const { trouble, verdict } = container;
  if (!trouble || !verdict) return null;
  const { evidence, advice, rollout, actions, confidence } = verdict;
  const note = advice && <Notice tone="neutral">{advice}</Notice>;
  return (
    <section aria-label="Verdict" className={LAYOUT}>
      <div className="flex min-w-0 flex-col gap-3">
        <div className="flex items-start gap-x-3 gap-y-2 max-sm:flex-col">
          <TroubleBadge trouble={trouble} recovered={verdict.recovered} />
          <VerdictText verdict={verdict} />
        </div>
        {rollout && <RolloutNotice rollout={rollout} hasButton={offersRollback(verdict)} />}
        <ul
          aria-label="Evidence"
          className="flex list-disc flex-col gap-1 border-t pt-3 pl-5 wrap-anywhere text-muted empty:hidden"
        >
          {evidence.map((sentence) => (
            <li key={sentence}>{sentence}</li>
          ))}
        </ul>
      </div>
      <div className="flex min-w-0 flex-col gap-2">
        {confidence === 'possible' && note}
        {actions.map((action, index) => (
          <ActionOffer key={action.kind} container={container} action={action} optional={index > 0} />
        ))}
        {confidence !== 'possible' && note}
      </div>
    </section>
  );
}

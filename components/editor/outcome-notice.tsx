import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { sameJson } from '@/lib/model/collections/json';
import type { Probes, ProbeType } from '@/lib/model/probe/probe';
import type { Replay } from '@/lib/model/probe/replay';
import { describeHangShift } from '@/lib/model/probe/what-if';
import { Notice } from '../ui/notice';

interface OutcomeNoticeProps {
  type: ProbeType;
  before: Probes;
  after: Probes;
  replayed: Replay | null;
}

/** What the typed values would have done to this container or, with no history, what they do to a hang. */
export function OutcomeNotice({ type, before, after, replayed }: OutcomeNoticeProps): ReactNode {
  if (replayed?.loop) {
    return (
      <Notice role="alert" tone="bad">
        {replayed.loop}
      </Notice>
    );
  }
  // A readiness probe kills nothing, so its replay has only a loop to report.
  if (!replayed || type === 'readiness' || sameJson(before, after))
    return <Notice tone="accent">{describeHangShift(type, before, after)}</Notice>;
  return (
    <Notice tone={replayed.kills.atMost > 0 ? 'warn' : 'accent'} icon={History}>
      {replayed.summary}
    </Notice>
  );
}

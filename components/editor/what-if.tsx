import { useState, type ReactNode } from 'react';
import type { ContainerDetail } from '@/lib/model/api/container';
import { timingOf, type Probes, type ProbeType } from '@/lib/model/probe/probe';
import type { FailureMode } from '@/lib/model/probe/timing';
import { timelineOf } from '@/lib/model/probe/what-if';
import { useHistory } from '../api/queries';
import { Select } from '../ui/fields';
import { WhatIfChart } from './what-if-chart';

const LIFETIMES_DRAWN = 10;
const MODES = [
  ['hang', 'never responds'],
  ['refusal', 'never listens'],
] as const;

export function WhatIf({
  container,
  type,
  after,
}: {
  container: ContainerDetail;
  type: ProbeType;
  after: Probes;
}): ReactNode {
  const { id, probes: before, startSeconds, failures } = container;
  const [mode, setMode] = useState<FailureMode>(
    type === 'startup' || failures[0]?.kind === 'refused' ? 'refusal' : 'hang',
  );
  const terminations = useHistory(id, '24h').data?.terminationList ?? [];
  if ([before, after].some((probes) => Object.values(probes).some((probe) => probe && !timingOf(probe)))) {
    return <p className="border-t pt-3 text-muted">The timeline cannot be shown, because a setting is not a number.</p>;
  }
  return (
    <section aria-label="What if" className="flex flex-col gap-2 border-t pt-3">
      <h3 className="flex flex-wrap items-center gap-2 font-medium">
        What if the app starts but
        <Select
          label="How the app fails"
          value={mode}
          options={MODES}
          onChange={(chosen) => chosen && setMode(chosen)}
        />
      </h3>
      <WhatIfChart
        before={timelineOf(type, before, mode, startSeconds)}
        after={timelineOf(type, after, mode, startSeconds)}
        startSeconds={startSeconds}
        lifetimes={terminations.flatMap(({ lifetimeSeconds }) => lifetimeSeconds ?? []).slice(0, LIFETIMES_DRAWN)}
      />
      <p className="text-2xs text-muted">
        Bars show failed probes at their earliest possible times. The red area shows when the kubelet acts.
      </p>
    </section>
  );
}

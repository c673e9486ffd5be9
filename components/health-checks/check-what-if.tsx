import { useState, type ReactNode } from 'react';
import { recreatesVms, type HealthCheck } from '@/lib/model/health-check/health-check';
import { checkTimeline, describeCheckShift, describeOutcome } from '@/lib/model/health-check/what-if';
import type { FailureMode } from '@/lib/model/probe/timing';
import { TimelineChart, type TimelineLane } from '../editor/what-if-chart';
import { Select } from '../ui/fields';
import { Notice } from '../ui/notice';

const CASES = {
  start: { words: 'a new VM never starts', mode: 'refusal' },
  hang: { words: 'a running app hangs', mode: 'hang' },
  stop: { words: 'a running app stops listening', mode: 'refusal' },
} as const satisfies Record<string, { words: string; mode: FailureMode }>;
type Case = keyof typeof CASES;

export function CheckWhatIf({ before, after }: { before: HealthCheck; after: HealthCheck }): ReactNode {
  const cases: Case[] = recreatesVms(before) ? ['start', 'hang', 'stop'] : ['hang', 'stop'];
  const [chosen, setChosen] = useState<Case>(
    recreatesVms(before) && checkTimeline(before, 'refusal', true) ? 'start' : 'hang',
  );
  const laneOf = (healthCheck: HealthCheck): TimelineLane => {
    const timeline = checkTimeline(healthCheck, CASES[chosen].mode, chosen === 'start');
    const text = timeline
      ? describeOutcome(healthCheck, timeline.window)
      : 'unknown, because a setting is unknown or not valid';
    return { timeline, text };
  };
  const shift = describeCheckShift(before, after);
  return (
    <section aria-label="What if" className="flex flex-col gap-2 border-t pt-3">
      <h3 className="flex flex-wrap items-center gap-2 font-medium">
        What if
        <Select
          label="How the app fails"
          value={chosen}
          options={cases.map((name) => [name, CASES[name].words])}
          onChange={(name) => name && setChosen(name)}
        />
      </h3>
      <TimelineChart before={laneOf(before)} after={laneOf(after)} />
      <p className="text-2xs text-muted">
        Bars show the failed checks that count, at their earliest possible times. The red area shows when Compute Engine
        acts.
      </p>
      {shift && <Notice tone="accent">{shift}</Notice>}
    </section>
  );
}

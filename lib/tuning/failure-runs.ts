import { PROBE_TYPES, type ProbeType } from '../model/probe/probe';
import type { FailureEntry, PodHistory, ProbeSetup } from '../model/probe/probe-history';
import { attemptSpacing, type FailureMode } from '../model/probe/timing';

/** Failures of one probe with no pass between them. The times are those at which the first and the last ended. */
export interface FailureRun {
  probe: ProbeType;
  setup: ProbeSetup;
  mode: FailureMode;
  /** Nothing listened, so any probe of that port would have failed. */
  refused: boolean;
  count: number;
  /** More failures, which were reported with its first, and came at some time before it. */
  loose: number;
  first: number;
  last: number;
  startedAt: number | null;
}

/** Event times are cut to whole seconds. */
const ROUNDING_MS = 1000;

/** With a pass between two failures, they are at least another period apart. */
function isUnbroken(run: Pick<FailureRun, 'setup' | 'mode'>, steps: number, milliseconds: number): boolean {
  const { setup, mode } = run;
  const expected = steps * attemptSpacing(setup, mode) * 1000;
  return milliseconds <= expected + Math.max(ROUNDING_MS, (setup.periodSeconds * 1000) / 2);
}

/** The kubelet holds events back and then reports many at once, which may or may not have come in a row. */
function runOf({ probe, kind, added, total, since, at, startedAt }: FailureEntry, setup: ProbeSetup): FailureRun {
  const mode = kind === 'timeout' ? 'hang' : 'refusal';
  // Only in an event's first entry is `since` the time of one of its own failures.
  const isWhole = isUnbroken({ setup, mode }, added === total ? added - 1 : added, at - since);
  const count = isWhole ? added : 1;
  const first = at - (count - 1) * attemptSpacing(setup, mode) * 1000;
  return { probe, setup, mode, refused: kind === 'refused', count, loose: added - count, first, last: at, startedAt };
}

function runsOfProbe(entries: FailureEntry[], setup: ProbeSetup): FailureRun[] {
  const runs: FailureRun[] = [];
  for (const next of entries.map((entry) => runOf(entry, setup))) {
    const run = runs.at(-1);
    if (run?.startedAt === next.startedAt && next.loose === 0 && isUnbroken(next, 1, next.first - run.last)) {
      const { mode, refused, last } = next;
      runs[runs.length - 1] = { ...run, mode, refused: run.refused && refused, count: run.count + next.count, last };
    } else runs.push(next);
  }
  return runs;
}

export function failureRunsOf({ probes, failures }: PodHistory): FailureRun[] {
  return PROBE_TYPES.flatMap((type) => {
    const [setup, own] = [probes[type], failures.filter(({ probe }) => probe === type)];
    return setup ? runsOfProbe(own, setup) : [];
  });
}

/** By when another failure would have been reported, had the run gone on. */
export function overBy({ setup, last }: FailureRun): number {
  return last + 2 * attemptSpacing(setup, 'hang') * 1000 + ROUNDING_MS;
}

import { formatSeconds, formatWindow } from '../text/format';
import { timingOf, type Probes, type ProbeType } from './probe';
import { detectionWindow, failingAttempts, killWindow, type FailureMode, type TimeWindow } from './timing';

const MAX_ATTEMPTS_DRAWN = 120;

/** What happens to an app that never passes, in seconds from the container's start. */
export interface ProbeTimeline {
  /** Without a startup probe, it is the liveness probe that ends a start. */
  probe: ProbeType;
  attempts: [start: number, end: number][];
  /** When the probe acts. */
  window: TimeWindow;
}

/** `startSeconds` is how long a start takes, if that is known: a startup probe holds the others back so long. */
export function timelineOf(
  type: ProbeType,
  probes: Probes,
  mode: FailureMode,
  startSeconds: number | null,
): ProbeTimeline | null {
  const probe = type === 'startup' && !probes.startup ? 'liveness' : type;
  const timing = timingOf(probes[probe]);
  if (!timing) return null;
  const heldBack = probe !== 'startup' && probes.startup ? Math.round(startSeconds ?? 0) : 0;
  const begins = Math.max(timing.initialDelaySeconds, heldBack);
  return {
    probe,
    attempts: failingAttempts(timing, mode, MAX_ATTEMPTS_DRAWN).map(([start, end]) => [begins + start, begins + end]),
    window: killWindow({ ...timing, initialDelaySeconds: begins }, mode),
  };
}

/** How the edit moves the moment at which a running app's hang is noticed. */
export function describeHangShift(type: ProbeType, before: Probes, after: Probes): string {
  const probe = type === 'startup' ? 'liveness' : type;
  const [old, next] = [before, after].map((probes) => {
    const timing = timingOf(probes[probe]);
    return timing && detectionWindow(timing, 'hang');
  });
  if (!next) return `No ${probe} probe would detect a hang.`;
  const caught = `A hang is detected after ${formatWindow(next)}`;
  if (!old) return `${caught}. Without this change, it is not detected.`;
  return caught + describeShift(old, next);
}

/** The end of a sentence: ", the same as now." or ": 5 s later than now." */
export function describeShift(old: TimeWindow, next: TimeWindow): string {
  const shift = next.latest - old.latest || next.earliest - old.earliest;
  return shift === 0
    ? ', the same as now.'
    : `: ${formatSeconds(Math.abs(shift))} ${shift > 0 ? 'later' : 'sooner'} than now.`;
}

import { formatWindow } from '../text/format';
import { numberOf, recreatesVms, type CheckNumberField, type HealthCheck } from './health-check';
import { validateHealthCheck } from './limits';
import { DEFAULT_TIMING, type Timing } from '../probe/probe';
import { detectionWindow, failingAttempts, type FailureMode, type TimeWindow } from '../probe/timing';
import { describeShift, type ProbeTimeline } from '../probe/what-if';

export type CheckTimeline = Omit<ProbeTimeline, 'probe'>;

/** Null where it is unknown, or where Compute Engine would refuse it. */
function usable(healthCheck: HealthCheck, field: CheckNumberField): number | null {
  return validateHealthCheck(healthCheck).some((problem) => problem.field === field)
    ? null
    : numberOf(healthCheck, field);
}

/** Compute Engine counts failures in a row at a fixed interval, as the kubelet does. */
function timingOf(healthCheck: HealthCheck, mode: FailureMode): Timing | null {
  const periodSeconds = usable(healthCheck, 'checkIntervalSec');
  const failureThreshold = usable(healthCheck, 'unhealthyThreshold');
  const timeoutSeconds = mode === 'hang' ? usable(healthCheck, 'timeoutSec') : 0;
  if (periodSeconds === null || failureThreshold === null || timeoutSeconds === null) return null;
  return { ...DEFAULT_TIMING, periodSeconds, failureThreshold, timeoutSeconds };
}

/** From the moment a healthy VM goes wrong to its being called unhealthy. Null where that is unknown. */
export function unhealthyWindow(healthCheck: HealthCheck, mode: FailureMode): TimeWindow | null {
  const timing = timingOf(healthCheck, mode);
  return timing && detectionWindow(timing, mode);
}

/**
 * What happens to a VM that never passes: from its start where that is asked for, and else from when it goes wrong.
 * Unlike the kubelet, Compute Engine checks all through the initial delay, and only holds the repair back. Google does
 * not say whether failures within the delay count afterwards, so the window covers both.
 */
export function checkTimeline(healthCheck: HealthCheck, mode: FailureMode, fromStart: boolean): CheckTimeline | null {
  const timing = timingOf(healthCheck, mode);
  const delay = fromStart ? usable(healthCheck, 'initialDelaySec') : 0;
  if (!timing || delay === null) return null;
  const { earliest, latest } = detectionWindow(timing, mode);
  const begins = Math.max(0, delay - earliest);
  return {
    attempts: failingAttempts(timing, mode, Infinity).map(([start, end]) => [begins + start, begins + end]),
    window: { earliest: begins + earliest, latest: delay + latest },
  };
}

/** "the VM is recreated after 20 to 30 s" */
export function describeOutcome(healthCheck: HealthCheck, window: TimeWindow): string {
  const outcome = recreatesVms(healthCheck) ? 'recreated' : 'marked unhealthy';
  return `the VM is ${outcome} after ${formatWindow(window)}`;
}

/** How the edit moves the moment at which a running VM's hang is acted on. Null where that is unknown. */
export function describeCheckShift(before: HealthCheck, after: HealthCheck): string | null {
  const [old, next] = [unhealthyWindow(before, 'hang'), unhealthyWindow(after, 'hang')];
  return next && `If a running app hangs, ${describeOutcome(after, next)}${old ? describeShift(old, next) : '.'}`;
}

import { timeoutAboveInterval as breachOf } from '../../model/health-check/limits';
import type { CheckRule } from './rule';

export const timeoutAboveInterval: CheckRule = {
  id: 'gce-timeout-above-interval',
  title: 'Health check timeout above its interval',
  severity: 'critical',
  description:
    'Compute Engine rejects a check whose timeout is longer than its interval, though `terraform validate` accepts it. Both are 5 s unless they are set.',
  advice: 'Raise the interval to the timeout, or lower the timeout.',
  check(healthCheck) {
    const breach = breachOf(healthCheck);
    if (!breach) return [];
    const { timeout, interval } = breach;
    const { timeoutSec, checkIntervalSec } = healthCheck.settings;
    const [a, b] = [timeoutSec, checkIntervalSec].map((value) => (value === undefined ? 'default ' : ''));
    return [
      {
        about: 'check',
        at: timeoutSec === undefined ? 'checkIntervalSec' : 'timeoutSec',
        message: `Compute Engine will reject this: the ${a}timeout of ${timeout} s is above the ${b}check interval of ${interval} s.`,
        // The value that was written is the one that was meant.
        fix: timeoutSec === undefined ? { timeoutSec: interval } : { checkIntervalSec: timeout },
      },
    ];
  },
};

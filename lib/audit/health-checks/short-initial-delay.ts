import { formatSeconds } from '../../model/text/format';
import { numberOf, recreatesVms } from '../../model/health-check/health-check';
import type { CheckRule } from './rule';

const MIN_SECONDS = 60;
const USUAL_SECONDS = 300;

export const shortInitialDelay: CheckRule = {
  id: 'gce-short-initial-delay',
  title: 'Initial delay too short for a VM to start',
  severity: 'warning',
  description: `The initial delay has to cover the boot, the startup script and the app's start, or a new VM is recreated before it is up, again and again. Under ${MIN_SECONDS} s is a warning. A delay shorter than the autoscaler's cooldown, which is the file's own estimate of the startup time, is info.`,
  advice: `Set the delay above the slowest startup time; ${USUAL_SECONDS} s is usual. The delay ends early once the VM is healthy.`,
  check(healthCheck) {
    const delay = numberOf(healthCheck, 'initialDelaySec');
    if (!recreatesVms(healthCheck) || delay === null || delay < 0) return [];
    const cooldown = healthCheck.group?.autoscaler?.cooldownSec;
    const start = typeof cooldown === 'number' ? cooldown : 0;
    const fault = { about: 'group', at: 'initialDelaySec' } as const;
    if (delay < MIN_SECONDS) {
      const message = `A new VM has only ${formatSeconds(delay)} to boot and start its app before failed checks can cause it to be recreated.`;
      return [{ ...fault, message, fix: { initialDelaySec: Math.max(USUAL_SECONDS, start) } }];
    }
    if (delay >= start) return [];
    const message = `The autoscaler gives a new VM ${formatSeconds(start)} to start, but failed checks can cause it to be recreated after ${formatSeconds(delay)}.`;
    return [{ ...fault, message, severity: 'info', fix: { initialDelaySec: start } }];
  },
};

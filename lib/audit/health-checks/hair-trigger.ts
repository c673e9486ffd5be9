import { formatWindow } from '../../model/text/format';
import { numberOf, recreatesVms } from '../../model/health-check/health-check';
import { unhealthyWindow } from '../../model/health-check/what-if';
import type { CheckRule } from './rule';

/** An app's own restart, or a long pause, is over within this. */
const BRIEF_OUTAGE_SECONDS = 15;
const PATIENT = { interval: 10, failures: 3 };

export const hairTrigger: CheckRule = {
  id: 'gce-hair-trigger',
  title: 'Autohealing recreates VMs too quickly',
  severity: 'warning',
  description: `An autohealing check that acts on one failure, or on less than ${BRIEF_OUTAGE_SECONDS} s of failures, recreates a VM after a brief problem. That takes minutes and erases its boot disk. A load balancer's check may act quickly, and is not reported.`,
  advice: `Allow at least ${PATIENT.failures} failures, ${PATIENT.interval} s apart.`,
  check(healthCheck) {
    if (!recreatesVms(healthCheck)) return [];
    const failures = numberOf(healthCheck, 'unhealthyThreshold');
    const interval = numberOf(healthCheck, 'checkIntervalSec');
    const window = unhealthyWindow(healthCheck, 'refusal');
    const isQuick = window !== null && window.earliest < BRIEF_OUTAGE_SECONDS;
    if (failures === null || (failures !== 1 && !isQuick)) return [];
    const message =
      window && failures > 1
        ? `A VM is recreated after only ${formatWindow(window)} of failed checks (${failures} in a row, ${interval} s apart).`
        : 'One failed check is enough to recreate a VM.';
    const fix = {
      ...(interval !== null && interval < PATIENT.interval && { checkIntervalSec: PATIENT.interval }),
      ...(failures < PATIENT.failures && { unhealthyThreshold: PATIENT.failures }),
    };
    return [{ about: 'check', at: 'unhealthyThreshold', message, fix }];
  },
};

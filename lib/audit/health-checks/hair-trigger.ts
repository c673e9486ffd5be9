import { formatWindow } from '../../model/text/format';
import { numberOf, recreatesVms } from '../../model/health-check/health-check';
import { unhealthyWindow } from '../../model/health-check/what-if';
import type { CheckRule } from './rule';

/** An app's own restart, or a long pause, is over within this. */
const BLIP_SECONDS = 15;
const PATIENT = { interval: 10, failures: 3 };

export const hairTrigger: CheckRule = {
  id: 'gce-hair-trigger',
  title: 'Autohealing on a hair trigger',
  severity: 'warning',
  description: `An autohealing check that acts on one failure, or on less than ${BLIP_SECONDS} s of them, recreates a VM over a blip. That takes minutes and wipes its boot disk. A load balancer's check may be quick, and is left alone.`,
  advice: `Allow at least ${PATIENT.failures} failures, ${PATIENT.interval} s apart.`,
  check(healthCheck) {
    if (!recreatesVms(healthCheck)) return [];
    const failures = numberOf(healthCheck, 'unhealthyThreshold');
    const interval = numberOf(healthCheck, 'checkIntervalSec');
    const window = unhealthyWindow(healthCheck, 'refusal');
    const isQuick = window !== null && window.earliest < BLIP_SECONDS;
    if (failures === null || (failures !== 1 && !isQuick)) return [];
    const message =
      window && failures > 1
        ? `A VM is recreated after only ${formatWindow(window)} of failed checks (${failures} in a row, ${interval} s apart).`
        : 'One failed check is enough to have a VM recreated.';
    const fix = {
      ...(interval !== null && interval < PATIENT.interval && { checkIntervalSec: PATIENT.interval }),
      ...(failures < PATIENT.failures && { unhealthyThreshold: PATIENT.failures }),
    };
    return [{ about: 'check', at: 'unhealthyThreshold', message, fix }];
  },
};

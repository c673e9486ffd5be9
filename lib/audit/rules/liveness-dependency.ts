import { truncate } from '../../model/text/format';

import { otherHostIn, pathOf } from '../calls';

import { backedBy, failuresSeen } from '../evidence';
import type { Rule, Subject } from '../rule';
import { sameAsReadiness } from './same-as-readiness';

const READINESS_PATH = /[/_-](ready|readyz|readiness)$/i;
const SPRING_SUMMARY = '/actuator/health';

function signOf({ probes: { liveness } }: Subject): string | null {
  const path = pathOf(liveness);
  if (path === SPRING_SUMMARY) return `${path}, which covers every dependency`;
  const word = READINESS_PATH.exec(path ?? '')?.[1];
  if (word) return `a readiness endpoint (${word})`;
  const host = liveness && otherHostIn(liveness);
  return host ? `another host, ${truncate(host, 80)}` : null;
}

export const livenessDependency: Rule = {
  id: 'liveness-dependency',
  title: 'Liveness depends on something else',
  severity: 'warning',
  description:
    "The liveness probe calls a readiness endpoint, Spring Boot's summary of all health indicators, or another host. A restart cures none of what those report, and strikes every pod at once.",
  advice:
    'Point liveness at an endpoint that checks only the process, such as `/livez` or `/actuator/health/liveness`.',
  hazards: [12],
  yieldsTo: [sameAsReadiness],
  check(subject) {
    const sign = signOf(subject);
    if (!sign) return null;
    const { observed } = subject;
    return {
      probe: 'liveness',
      message: `Liveness calls ${sign}, so an outage elsewhere can restart every pod at once.`,
      ...backedBy(observed, failuresSeen(observed, ['liveness'], ['http-status', 'exec-failed']), [
        'app-unhealthy',
        'dependency',
      ]),
    };
  },
};

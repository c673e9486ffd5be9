import { truncate } from '../../../model/text/format';

import { otherHostIn, pathOf } from '../../calls';

import { withEvidence, failuresSeen } from '../../evidence';
import type { Rule, RuleInput } from '../../rule';
import { sameAsReadiness } from './same-as-readiness';

const READINESS_PATH = /[/_-](ready|readyz|readiness)$/i;
const SPRING_SUMMARY = '/actuator/health';

function signOf({ probes: { liveness } }: RuleInput): string | null {
  const path = pathOf(liveness);
  if (path === SPRING_SUMMARY) return `${path}, which checks every dependency`;
  const word = READINESS_PATH.exec(path ?? '')?.[1];
  if (word) return `a readiness endpoint (${word})`;
  const host = liveness && otherHostIn(liveness);
  return host ? `another host, ${truncate(host, 80)}` : null;
}

export const livenessDependency: Rule = {
  id: 'liveness-dependency',
  title: 'Liveness probe checks a dependency',
  severity: 'warning',
  description:
    "The liveness probe calls a readiness endpoint, Spring Boot's summary of all health indicators, or another host. A restart does not fix a failing dependency, and all pods are restarted at the same time.",
  advice:
    'Point the liveness probe at an endpoint that checks only the process, such as `/livez` or `/actuator/health/liveness`.',
  hazards: [12],
  yieldsTo: [sameAsReadiness],
  check(subject) {
    const sign = signOf(subject);
    if (!sign) return null;
    const { observed } = subject;
    return {
      probe: 'liveness',
      message: `The liveness probe calls ${sign}, so an outage of a dependency can restart every pod at once.`,
      ...withEvidence(observed, failuresSeen(observed, ['liveness'], ['http-status', 'exec-failed']), [
        'app-unhealthy',
        'dependency',
      ]),
    };
  },
};

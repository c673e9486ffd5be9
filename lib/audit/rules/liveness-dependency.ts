import { truncate } from '../../model/format';
import type { Probe } from '../../model/probe';
import { isLoopback, pathOf } from '../calls';
import { scriptOf } from '../commands';
import { backedBy, failuresSeen } from '../evidence';
import type { Rule, Subject } from '../rule';
import { sameAsReadiness } from './same-as-readiness';

const READINESS_PATH = /[/_-](ready|readyz|readiness)$/i;
const SPRING_SUMMARY = '/actuator/health';
/** In a URL, or after `-h` or `--host`. A variable is not matched: it is most often the pod's own address. */
const NAMED_HOST =
  /(?::\/\/(?:[^\s/@]{0,300}@)?|\s(?:-h\s+|--host[\s=])["']?)([A-Za-z\d][A-Za-z\d.-]{0,252})(?=[\s:/"']|$)(?![^\s/]{0,300}@)/g;

function otherHost(probe: Probe): string | undefined {
  const script = scriptOf(probe);
  // Over a socket, the host of a URL is only a word.
  if (script.includes('--unix-socket')) return undefined;
  return [...script.matchAll(NAMED_HOST)].map(([, host = '']) => host).find((host) => !isLoopback(host));
}

function signOf({ probes: { liveness } }: Subject): string | null {
  const path = pathOf(liveness);
  if (path === SPRING_SUMMARY) return `${path}, which covers every dependency`;
  const word = READINESS_PATH.exec(path ?? '')?.[1];
  if (word) return `a readiness endpoint (${word})`;
  const host = liveness?.exec && otherHost(liveness);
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
      ...backedBy(observed, failuresSeen(observed, ['liveness'], ['http-status', 'exec-failed']), ['app-unhealthy']),
    };
  },
};

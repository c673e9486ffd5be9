import { formatSeconds } from '../../../model/text/format';
import { findFaulty, nameFaulty } from '../../calls';
import { programsIn } from '../../commands';
import { withEvidence, timeoutsSeen } from '../../evidence';
import type { Rule } from '../../rule';

/** Each starts a virtual machine. */
const HEAVY_PROGRAMS = ['java', 'jcmd', 'jps', 'nodetool', 'mongosh', 'rabbitmqctl', 'rabbitmq-diagnostics', 'celery'];
const MIN_PERIOD_SECONDS = 5;
const MIN_HEAVY_PERIOD_SECONDS = 30;

export const costlyExec: Rule = {
  id: 'costly-exec',
  title: 'Exec probe is expensive',
  severity: 'info',
  description: `A liveness or readiness command runs more often than every ${MIN_PERIOD_SECONDS} s, or starts a whole runtime (${HEAVY_PROGRAMS.join(', ')}). The second is a warning when it runs more often than every ${MIN_HEAVY_PERIOD_SECONDS} s.`,
  advice: 'Use an HTTP, TCP or gRPC check, or raise the period.',
  hazards: [11],
  peers: ['Kyverno deny-commands-in-exec-probe (jcmd)'],
  check({ probes, timings, observed }) {
    const faulty = findFaulty(probes, (probe, type) => {
      const period = timings[type]?.periodSeconds;
      if (!probe.exec || type === 'startup' || !period) return null;
      const heavy = programsIn(probe).find((program) => HEAVY_PROGRAMS.includes(program));
      return (heavy !== undefined || period < MIN_PERIOD_SECONDS) && { heavy, period };
    });
    if (!faulty) return null;
    const { heavy, period } = faulty.found;
    return {
      probe: faulty.type,
      severity: heavy && period < MIN_HEAVY_PERIOD_SECONDS ? 'warning' : 'info',
      message: `${nameFaulty(faulty)} starts ${heavy ? `${heavy}, a whole runtime,` : 'a process'} every ${formatSeconds(period)}, which uses the container's CPU and memory.`,
      ...(heavy && withEvidence(observed, timeoutsSeen(observed, faulty.types))),
    };
  },
};

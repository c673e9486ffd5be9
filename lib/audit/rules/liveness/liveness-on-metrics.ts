import { formatSeconds } from '../../../model/text/format';
import { pathOf } from '../../calls';
import { withEvidence, timeoutsSeen } from '../../evidence';
import type { Rule } from '../../rule';

const METRICS_PATHS = ['/metrics', '/actuator/prometheus', '/q/metrics'];

export const livenessOnMetrics: Rule = {
  id: 'liveness-on-metrics',
  title: 'Liveness probe calls the metrics endpoint',
  severity: 'info',
  description:
    'The metrics response grows with the app, and an exporter builds it by calling the system that it monitors. Each check is then a full scrape.',
  advice: 'Call a health endpoint, or check the port with TCP.',
  hazards: [13],
  check({ probes, timings, observed }) {
    const path = pathOf(probes.liveness);
    if (!path || !METRICS_PATHS.includes(path)) return null;
    const limit = timings.liveness ? `over ${formatSeconds(timings.liveness.timeoutSeconds)}` : 'too long';
    return {
      probe: 'liveness',
      message: `The liveness probe scrapes ${path}, so the container is restarted when gathering metrics takes ${limit}.`,
      ...withEvidence(observed, timeoutsSeen(observed, ['liveness'])),
    };
  },
};

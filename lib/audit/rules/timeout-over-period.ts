import { formatSeconds } from '../../model/text/format';
import { findFaulty, nameFaulty } from '../calls';
import { measured } from '../headroom';
import type { Rule } from '../rule';

export const timeoutOverPeriod: Rule = {
  id: 'timeout-over-period',
  title: 'Probe timeout is longer than its period',
  severity: 'info',
  description:
    'Attempts never overlap, so during a hang they are one timeout apart, and the probe acts later than its period suggests. GKE also refuses to create a load balancer check from such a readiness probe. A startup probe is not reported, because a short period there only speeds up startup. Nor is a timeout that measured responses have been checked against.',
  advice: 'Raise the period to the timeout, or lower the timeout.',
  hazards: [8],
  peers: ['kubectl-probes timeout-exceeds-period'],
  check({ probes, timings, observed }) {
    if (measured(observed, 'response')) return null;
    const faulty = findFaulty(probes, (_probe, type) => {
      const timing = timings[type];
      return type !== 'startup' && timing && timing.timeoutSeconds > timing.periodSeconds && timing;
    });
    if (!faulty) return null;
    const [timeout, period] = [formatSeconds(faulty.found.timeoutSeconds), formatSeconds(faulty.found.periodSeconds)];
    return {
      probe: faulty.type,
      message: `${nameFaulty(faulty)} has a timeout longer than its period, so during a hang it runs every ${timeout}, not every ${period}.`,
      fix: {
        probes: Object.fromEntries(
          faulty.types.map((type) => [type, { periodSeconds: timings[type]?.timeoutSeconds }]),
        ),
        label: `Raise period ${period} → ${timeout}`,
      },
    };
  },
};

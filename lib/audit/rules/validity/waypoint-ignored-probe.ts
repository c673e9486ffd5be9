import { formatSeconds } from '../../../model/text/format';
import type { Rule } from '../../rule';

export const waypointIgnoredProbe: Rule = {
  id: 'waypoint-ignored-probe',
  title: 'Waypoint ignores this probe block',
  severity: 'warning',
  description:
    'A `probe` block is directly in `use "kubernetes"`, where it worked until Waypoint 0.5. Later releases accept it, use their defaults, and drop a `probe_path` in `pod.container`.',
  advice: 'Move the block into `pod { container { } }`.',
  check({ container, timings: { liveness: timing } }) {
    const flaw = container.spec.notes?.flaws.find((candidate) => candidate.kind === 'ignored-block');
    if (!flaw || !timing) return null;
    const { line, numbers, blanksPath, movable } = flaw;
    const defaults = `a delay of ${formatSeconds(timing.initialDelaySeconds)}, a timeout of ${formatSeconds(timing.timeoutSeconds)} and ${timing.failureThreshold} failures`;
    return {
      probe: 'liveness',
      message: `Waypoint 0.6 and later ignore the probe block on line ${line}, so both probes get ${defaults}${blanksPath ? ', and lose their path' : ''}.`,
      fix: movable
        ? { probes: { liveness: numbers, readiness: numbers }, label: 'Move the block into pod.container' }
        : null,
    };
  },
};

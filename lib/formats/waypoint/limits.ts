import type { Limits, ProbeLimits } from '../../model/probe/limits';
import { mapProbeTypes } from '../../model/probe/probe';

const SHARED_SETTINGS = 'Waypoint makes the liveness and the readiness probe from the same settings, so both change.';

const EITHER: ProbeLimits = {
  removal: 'Waypoint gives both probes to every container that has a port.',
  allButPath:
    "Waypoint probes the container's first port, with a plain HTTP GET if there is a path, and otherwise by TCP. Only the path can be set.",
  period: 'Waypoint cannot set the period.',
  successThreshold: 'Waypoint cannot set the success threshold.',
  gracePeriod: 'Waypoint cannot set a grace period.',
  zeroDelay: 'Waypoint reads a delay of 0 as its default of 5 s. The minimum is 1 s.',
};

export const WITH_A_PORT: Limits = {
  startup: { all: 'Waypoint cannot make a startup probe.' },
  liveness: { ...EITHER, twin: { type: 'readiness', reason: SHARED_SETTINGS } },
  readiness: { ...EITHER, twin: { type: 'liveness', reason: SHARED_SETTINGS } },
};

export const WITHOUT_A_PORT: Limits = mapProbeTypes(() => ({
  all: 'Waypoint gives no probes to a sidecar without a port. Add a port block to its container.',
}));

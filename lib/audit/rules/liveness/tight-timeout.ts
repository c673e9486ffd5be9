import { amountOf } from '../../../model/kubernetes/quantity';
import type { Resources } from '../../../model/kubernetes/records';
import { findFaulty } from '../../calls';
import { withEvidence, timeoutsSeen } from '../../evidence';
import { raiseTimeouts } from '../../fixes';
import { measured, tightTimeoutMatch } from '../../headroom';
import type { Rule } from '../../rule';

const SMALL_LIMIT_MILLICORES = 500;
const ENOUGH_SECONDS = 3;

function scarcity({ cpuRequest, cpuLimit }: Resources): string | null {
  // A limit stands for the request too.
  if (cpuLimit === null) return cpuRequest === null ? 'with no CPU request' : null;
  const cores = amountOf(cpuLimit);
  return cores && cores <= SMALL_LIMIT_MILLICORES / 1000 ? `under a CPU limit of ${cpuLimit}` : null;
}

export const tightTimeout: Rule = {
  id: 'tight-timeout',
  title: 'Probe timeout is too short',
  severity: 'info',
  description: `Measured responses come close to a probe's timeout, which is a warning. With none measured: an HTTP or gRPC liveness probe has the default timeout, and the container has a CPU limit of ${SMALL_LIMIT_MILLICORES}m or less, has no CPU request, or has been seen to time out. A TCP probe is not reported, because the kernel accepts its connection.`,
  advice: `Raise the timeout to twice the slowest response, or to ${ENOUGH_SECONDS} s if none is measured. Or give the container more CPU.`,
  hazards: [4],
  peers: ['kubectl-probes timeout-at-default'],
  check(subject) {
    const { container, probes, timings, observed } = subject;
    const response = measured(observed, 'response');
    if (response)
      return response.risk === 'tight' && !probes[response.probe]?.exec ? tightTimeoutMatch(observed, response) : null;
    const faulty = findFaulty(
      probes,
      ({ httpGet, grpc }, type) => (httpGet ?? grpc) && timings[type]?.timeoutSeconds === 1,
    );
    if (faulty?.type !== 'liveness' || observed.cause === 'hang') return null;
    const scarce = scarcity(container.spec.resources);
    const evidence = timeoutsSeen(observed, ['liveness']);
    if (!scarce && !evidence) return null;
    // A slower readiness probe would only keep traffic on a stalled pod for longer, unless it times out as well.
    const types = faulty.types.filter((type) => type !== 'readiness' || timeoutsSeen(observed, [type]));
    return {
      probe: 'liveness',
      message: `The liveness probe times out after only 1 s, so a burst of load can restart a healthy container${scarce ? ` that runs ${scarce}` : ''}.`,
      fix: raiseTimeouts(subject, types, ENOUGH_SECONDS),
      ...withEvidence(observed, evidence),
    };
  },
};

import type { CauseRule, Fault } from '../evidence';
import { passingSamples } from '../findings';

/** The kernel completes a TCP handshake however slow the app is, so one that keeps timing out never arrived. */
function neverArrives({ kind, latest, course }: Fault): boolean {
  return kind === 'timeout' && /dial tcp .*timeout/.test(latest.message) && course.pattern !== 'now-and-then';
}

export const network: CauseRule = (evidence) => {
  const fault = evidence.faults.find((candidate) => candidate.kind === 'unreachable' || neverArrives(candidate));
  if (!fault) return null;
  const answers = passingSamples(evidence, fault).length > 0;
  return {
    cause: 'network',
    confidence: 'likely',
    // A hung app stops accepting, and once its queue is full, connecting times out too.
    alternatives: fault.kind === 'unreachable' || answers ? [] : ['hang', 'timeout'],
    summary: `The kubelet cannot ${fault.kind === 'unreachable' ? 'reach' : 'open a connection to'} the pod.`,
    because: fault.kind === 'unreachable' ? [] : ['Connecting is what times out, and that does not wait for the app.'],
    advice: "No probe change will help: look at the node's network plugin, network policies and the mesh.",
  };
};

import type { Facts } from '../facts/fact';
import { found, passingSamples } from '../facts/questions';
import { neverPassed, type Failure } from '../symptoms/failure';
import { NO_PROBE_CHANGE, type Cause } from './cause';

/** The kernel completes a TCP handshake however slow the app is, so one that keeps timing out never arrived. */
function neverArrives({ answer, latest, course }: Failure): boolean {
  const connecting = /dial tcp .{1,100}timeout/.test(latest.message) || answer.status !== undefined;
  return answer.kind === 'timeout' && connecting && course.pattern !== 'now-and-then';
}

/** The kubelet words a request whose packets are dropped much as it does one that is slow. */
function mayNotArrive(facts: Facts, failure: Failure): boolean {
  const { answer, latest, settings } = failure;
  const neverAnswered =
    Boolean(settings.httpGet) && neverPassed(failure) && !facts.find('pass', ({ settings: other }) => !other.exec);
  return answer.kind === 'timeout' && (Boolean(latest.signal.whileConnecting) || neverAnswered);
}

export const network: Cause = {
  id: 'network',
  blames: 'platform',
  transient: true,
  match(facts) {
    const unreachable = facts.find('failure', ({ answer }) => answer.kind === 'unreachable');
    const failure = unreachable ?? facts.find('failure', (each) => neverArrives(each) || mayNotArrive(facts, each));
    if (!failure) return null;
    // A hung app stops accepting, and once its queue is full, connecting times out too.
    const mayHang = failure.data.course.pattern === 'after-passing' && passingSamples(facts, failure.data).length === 0;
    return {
      support: unreachable || (neverArrives(failure.data) && !mayHang) ? 'sign' : 'fit',
      for: found(failure, facts.find('crowd')),
      summary: `The kubelet cannot ${unreachable ? 'reach' : 'open a connection to'} the pod.`,
      advice: `${NO_PROBE_CHANGE}: check the node's network plugin, NetworkPolicies and the service mesh.`,
    };
  },
};

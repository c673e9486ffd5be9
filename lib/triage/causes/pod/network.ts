import type { Facts } from '../../facts/fact';
import { found, passingSamples } from '../../facts/queries';
import { neverPassed, type Failure } from '../../symptoms/failure';
import { NO_PROBE_CHANGE, type CauseMatcher } from '../cause';

/** The kernel completes a TCP handshake however slow the app is, so one that keeps timing out never arrived. */
function neverArrives({ response, latest, course }: Failure): boolean {
  const connecting = /dial tcp .{1,100}timeout/.test(latest.message) || response.status !== undefined;
  return response.kind === 'timeout' && connecting && course.pattern !== 'now-and-then';
}

/** The kubelet words a request whose packets are dropped much as it does one that is slow. */
function mayNotArrive(facts: Facts, failure: Failure): boolean {
  const { response, latest, settings } = failure;
  const neverResponded =
    Boolean(settings.httpGet) && neverPassed(failure) && !facts.find('pass', ({ settings: other }) => !other.exec);
  return response.kind === 'timeout' && (Boolean(latest.signal.whileConnecting) || neverResponded);
}

export const network: CauseMatcher = {
  id: 'network',
  blames: 'platform',
  transient: true,
  match(facts) {
    const unreachable = facts.find('failure', ({ response }) => response.kind === 'unreachable');
    const failure = unreachable ?? facts.find('failure', (each) => neverArrives(each) || mayNotArrive(facts, each));
    if (!failure) return null;
    // A hung app stops accepting, and once its queue is full, connecting times out too.
    const mayHang = failure.data.course.pattern === 'after-passing' && passingSamples(facts, failure.data).length === 0;
    return {
      support: unreachable || (neverArrives(failure.data) && !mayHang) ? 'sign' : 'fit',
      for: found(failure, facts.find('simultaneous')),
      summary: `The kubelet cannot ${unreachable ? 'reach' : 'open a connection to'} the pod.`,
      advice: `${NO_PROBE_CHANGE}: check the node's network plugin, NetworkPolicies and the service mesh.`,
    };
  },
};

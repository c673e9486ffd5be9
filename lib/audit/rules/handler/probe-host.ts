import { truncate } from '../../../model/text/format';
import { callsItself } from '../../../model/text/host';
import { findFaulty, isExpression, nameFaulty } from '../../calls';
import { failuresSeen } from '../../evidence';
import type { Rule } from '../../rule';

export const probeHost: Rule = {
  id: 'probe-host',
  title: 'Probe calls another host',
  severity: 'warning',
  description:
    "The `host` field changes the address that the kubelet connects to from the node. The severity is critical for localhost, which is then the node and not the pod. From Kubernetes 1.34, Pod Security's baseline forbids the field.",
  advice: "Remove `host`, and make the app listen on the pod's IP address. For a virtual host, set a `Host` header.",
  hazards: [12],
  peers: ['Gatekeeper K8sPSPHostProbesLifecycle'],
  differs: "A pod on the host's network may call localhost, as control-plane pods do. Lifecycle hooks are not checked.",
  check({ container, probes, observed }) {
    // Unknown where only a pod of some template can be seen.
    const hostNetwork = container.workload.podSpec.traits?.hostNetwork ?? true;
    const faulty = findFaulty(probes, ({ httpGet, tcpSocket }) => {
      const host = (httpGet ?? tcpSocket)?.host;
      const ownNode = hostNetwork && (callsItself(host ?? '') || container.replicas.some(({ pod }) => pod.ip === host));
      return !isExpression(host) && !ownNode && host;
    });
    if (!faulty) return null;
    const loopback = callsItself(faulty.found);
    const consequence = loopback
      ? 'which for the kubelet is the node, so it never reaches the app'
      : 'so its result depends on another host';
    return {
      probe: faulty.type,
      severity: loopback ? 'critical' : 'warning',
      message: `${nameFaulty(faulty)} connects to ${truncate(faulty.found.slice(faulty.found.lastIndexOf('@') + 1), 80)}, ${consequence}.`,
      evidence: failuresSeen(observed, faulty.types),
    };
  },
};

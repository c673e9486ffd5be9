import { isMeshProxy } from '../../../model/kubernetes/mesh';
import { findFaulty, nameFaulty, quoteCall } from '../../calls';
import { tcpInterceptor } from '../../pod';
import type { Rule } from '../../rule';

export const meshHidesTcp: Rule = {
  id: 'mesh-hides-tcp',
  title: 'Service mesh proxy accepts the TCP probe',
  severity: 'warning',
  description:
    "Linkerd's proxy accepts every connection to the pod, and so does Istio's where probe rewriting is off. A TCP probe then passes while the app is down.",
  advice: 'Use an HTTP or exec probe. With Istio, you can also turn probe rewriting on.',
  hazards: [20],
  check({ container, probes }) {
    const faulty = findFaulty(probes, ({ tcpSocket }) => tcpSocket);
    const mesh = faulty && !isMeshProxy(container.spec) && tcpInterceptor(container);
    if (!faulty || !mesh) return null;
    return {
      probe: faulty.type,
      message: `${nameFaulty(faulty)} reaches ${mesh}'s proxy and not the app, so ${quoteCall(faulty.probe, container.spec.ports)} passes even when the app is down.`,
    };
  },
};

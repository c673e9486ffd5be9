import { isMeshProxy } from '../../../model/kubernetes/mesh';
import { withEvidence, failuresSeen } from '../../evidence';
import { isMain, siblingsOf } from '../../pod';
import type { Rule } from '../../rule';
import { routesTo } from '../../traffic';

export const sidecarGatesTraffic: Rule = {
  id: 'sidecar-gates-traffic',
  title: "Sidecar's readiness probe can stop traffic to the pod",
  severity: 'info',
  description:
    'A pod is ready only while all its containers are. This one has a readiness probe and serves no requests of a Service, while another container does. Proxies, and the first container of a pod, are not reported.',
  advice: 'Remove the readiness probe, unless the app cannot serve without this container.',
  hazards: [21],
  check({ container, probes, routes, observed }) {
    const { spec } = container;
    if (!probes.readiness || routes.some(({ metrics }) => !metrics) || isMain(container)) return null;
    if (isMeshProxy(spec) || /proxy|envoy/.test(spec.name)) return null;
    const route = siblingsOf(container)
      .flatMap((other) => routesTo({ ...container, spec: other }))
      .find(({ metrics }) => !metrics);
    if (!route) return null;
    return {
      probe: 'readiness',
      message: `When this sidecar is unready, Service ${route.service.name} stops sending traffic to the whole pod, though another container serves port ${route.target}.`,
      ...withEvidence(observed, observed.trouble && failuresSeen(observed, ['readiness']), []),
    };
  },
};

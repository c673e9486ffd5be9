import { containerTraitsOf } from '../../pod';
import type { Rule } from '../../rule';

export const noDrain: Rule = {
  id: 'no-drain',
  title: 'Pod may lose requests when it stops',
  severity: 'info',
  description:
    'The container is behind a LoadBalancer or an Ingress, and has no preStop hook. Load balancers keep sending requests for some seconds after the pod gets SIGTERM.',
  advice: 'Add a preStop hook that sleeps for 5 to 15 s, unless the app itself keeps serving for that long.',
  hazards: [28],
  check({ container, routes }) {
    const route = routes.find(
      ({ service, metrics }) => !metrics && (service.type === 'LoadBalancer' || service.ingresses.length > 0),
    );
    if (!route || containerTraitsOf(container)?.preStop !== null) return null;
    const {
      name,
      ingresses: [ingress],
    } = route.service;
    return {
      probe: null,
      message: `${ingress ? `Ingress ${ingress}` : `The load balancer of Service ${name}`} still sends requests to port ${route.target} after SIGTERM, and they fail if the app stops immediately.`,
    };
  },
};

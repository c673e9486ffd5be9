import { alwaysFailing, found } from '../../facts/queries';
import type { CauseMatcher } from '../cause';

export const boundToLocalhost: CauseMatcher = {
  id: 'bound-to-localhost',
  blames: 'config',
  explains: ['slow-start', 'ipv4-only', 'app-unhealthy'],
  match(facts) {
    const failure = alwaysFailing(facts, 'refused', 'hidden');
    // An exec probe runs inside the container, and reaches its loopback.
    if (!failure || failure.data.settings.exec) return null;
    const listeners = facts.find('listeners');
    const places = (listeners?.data ?? []).filter(({ port }) => port === failure.data.port).map(({ on }) => on);
    if (places.includes('reachable') || places.includes('ipv4')) return null;
    const said = places.includes('loopback') || places.includes('localhost');
    return {
      support: places.includes('loopback') ? 'sign' : 'fit',
      for: found(failure, said && listeners),
      summary: `The app listens on localhost only, but the kubelet connects to the pod's IP address.`,
      advice: 'Changing the timing will not help. Bind the app to 0.0.0.0, or use an exec probe.',
    };
  },
};

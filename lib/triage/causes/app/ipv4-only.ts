import { found, loopbackPassOf, neverReached } from '../../facts/queries';
import type { CauseMatcher } from '../cause';

export const ipv4Only: CauseMatcher = {
  id: 'ipv4-only',
  blames: 'config',
  explains: ['slow-start'],
  match(facts) {
    const failure = neverReached(facts, 'refused');
    if (!failure) return null;
    const { replica, settings, response, port, probe } = failure.data;
    // BusyBox takes localhost for ::1, and does not try 127.0.0.1 after it.
    const callsIpv6 = settings.exec ? response.output?.text.includes('::1') : replica.pod.ip?.includes(':');
    const listeners = facts.find('listeners');
    const places = (listeners?.data ?? []).filter((each) => each.port === port).map(({ on }) => on);
    if (!callsIpv6 || places.includes('reachable')) return null;
    return {
      support: places.includes('ipv4') ? 'sign' : 'fit',
      for: found(failure, places.length > 0 && listeners, loopbackPassOf(facts, failure.data)),
      // On IPv6, unless a log says that it is still starting.
      usual: !listeners && !settings.exec,
      summary: `The ${probe} probe calls an IPv6 address, but the app seems to listen on IPv4 only.`,
      experiment: 'Check the log for the address that the app listens on.',
      advice: 'Changing the timing will not help. Bind the app to [::], which accepts both IPv4 and IPv6.',
    };
  },
};

import { startBudget } from '../../../model/probe/timing';
import type { Fact, Facts } from '../../facts/fact';
import { found, loopbackPassOf, neverReached, passingSamples } from '../../facts/queries';
import { secondsBetween, SLACK_SECONDS } from '../../symptoms/events';
import type { Failure } from '../../symptoms/failure';
import type { CauseMatcher } from '../cause';

/** How old an instance was, at least, when the kubelet last failed to connect to it. */
function ageAtLastFailure({ now }: Facts, { trouble, timing, replica: { status } }: Failure): number {
  if (trouble === 'restarting') return startBudget(timing);
  if (!status?.startedAt || status.ready) return 0;
  const timeToPass = timing.successThreshold * timing.periodSeconds + timing.timeoutSeconds + SLACK_SECONDS;
  return secondsBetween(status.startedAt, now) - timeToPass;
}

/** A test that passed on the loopback while the kubelet still failed. A later pass may only be the end of a slow start. */
function passedMeanwhile(facts: Facts, failure: Failure): Fact<'test'> | undefined {
  // An app on 0.0.0.0 has the loopback too, and lacks only the pod's IPv6 address.
  if (failure.replica.pod.ip?.includes(':')) return undefined;
  // A slow response does not explain a refusal, but it may be why a proxy reported a failure.
  const longest = failure.response.kind === 'refused' ? Infinity : failure.timing.timeoutSeconds;
  const passedEarly = passingSamples(facts, failure).some(
    ({ seconds, ageSeconds }) => seconds <= longest && ageSeconds + seconds < ageAtLastFailure(facts, failure),
  );
  return passedEarly ? loopbackPassOf(facts, failure) : undefined;
}

export const boundToLocalhost: CauseMatcher = {
  id: 'bound-to-localhost',
  blames: 'config',
  explains: ['slow-start', 'ipv4-only', 'app-unhealthy'],
  match(facts) {
    const failure = neverReached(facts, 'refused', 'hidden');
    // An exec probe runs inside the container, and reaches its loopback.
    if (!failure || failure.data.settings.exec) return null;
    const listeners = facts.find('listeners');
    const places = (listeners?.data ?? []).filter(({ port }) => port === failure.data.port).map(({ on }) => on);
    if (places.includes('reachable') || places.includes('ipv4')) return null;
    const said = places.includes('loopback') || places.includes('localhost');
    const tested = passedMeanwhile(facts, failure.data);
    // Only in one instance is it certain that both saw the app in the same state.
    const certain =
      tested && failure.data.response.kind === 'refused' && (said || !failure.data.replica.status?.restarts);
    return {
      support: certain ? 'proof' : tested || places.includes('loopback') ? 'sign' : 'fit',
      for: found(failure, said && listeners, tested),
      summary: `The app listens on localhost only, but the kubelet connects to the pod's IP address.`,
      experiment: "Test the probe with port-forwarding allowed, which reaches the pod's loopback.",
      advice: 'Changing the timing will not help. Bind the app to 0.0.0.0, or use an exec probe.',
    };
  },
};

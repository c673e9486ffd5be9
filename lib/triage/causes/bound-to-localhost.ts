import type { CauseRule } from '../evidence';
import { neverPassed, nobodyListens, passesElsewhere } from '../findings';

export const boundToLocalhost: CauseRule = (evidence) => {
  const fault = evidence.faults.find((candidate) => nobodyListens(candidate) && neverPassed(candidate));
  if (!fault || passesElsewhere(evidence, fault)) return null;
  const places = (evidence.log?.listeners ?? []).filter(({ port }) => port === fault.port).map(({ on }) => on);
  if (places.includes('reachable') || !(places.includes('loopback') || places.includes('localhost'))) return null;
  return {
    cause: 'bound-to-localhost',
    confidence: places.includes('loopback') ? 'likely' : 'possible',
    alternatives: places.includes('loopback') ? [] : ['slow-start'],
    summary: `The app listens on localhost only, and the kubelet calls the pod's own address.`,
    because: [
      `Its log says that it listens on ${places.includes('loopback') ? 'a loopback address' : 'localhost'}, port ${fault.port}.`,
    ],
    advice: 'No timing will help: bind the app to 0.0.0.0, or check it from inside with an exec probe.',
  };
};

import { ALL_NAMESPACES, type Viewer } from '../../model/api/people';
import { amountOf } from '../../model/kubernetes/quantity';
import { TEST_PERMISSIONS } from '../../model/probe/test-route';
import type { TriageContext } from '../context';
import type { Observation } from '../symptoms/observation';
import { longestStart } from '../symptoms/start-time';
import { fact, Facts, type Fact } from './fact';
import { memoryFacts } from './memory-facts';
import { peerFacts } from './peer-facts';
import { podFacts } from './pod-facts';
import { suspectRollout } from './rollout';

const HEAVY_THROTTLING = 0.25;
/** In cores. Below these, a response that takes milliseconds of work can take seconds. */
const SCARCE = { limit: 0.25, request: 0.025 };

function cores(quantity: string): number {
  return amountOf(quantity) ?? Infinity;
}

function cpuFacts({ symptoms }: Observation, { metrics }: TriageContext): Fact[] {
  const { cpuLimit, cpuRequest } = symptoms[0]?.replica.spec.resources ?? {};
  const shares = symptoms.flatMap(({ replica }) => metrics?.(replica.pod.ref.uid)?.throttledShare ?? []);
  const share = Math.max(...shares);
  if (share >= HEAVY_THROTTLING) return [fact('scarce-cpu', 'metrics', { how: 'throttled', share })];
  if (shares.length === 0 && cpuLimit && cores(cpuLimit) <= SCARCE.limit)
    return [fact('scarce-cpu', 'spec', { how: 'limit', quantity: cpuLimit })];
  return cpuRequest && cores(cpuRequest) <= SCARCE.request
    ? [fact('scarce-cpu', 'spec', { how: 'request', quantity: cpuRequest })]
    : [];
}

function logFacts({ log }: TriageContext): Fact[] {
  if (!log) return [];
  const lines = [...log.lines, ...(log.guess ? [log.guess] : [])];
  return [...lines.map((line) => fact('line', 'log', line)), fact('listeners', 'log', log.listeners)];
}

/** Only what the viewer may read, so that no verdict or incident can rest on more. */
export function gatherFacts(observation: Observation, context: TriageContext, viewer: Viewer): Facts {
  const { container, failures } = observation;
  const isVisible = ({ needs }: Fact): boolean =>
    needs === 'pods' || viewer.canSee(needs === 'nodes' ? ALL_NAMESPACES : container.workload.ref.namespace, needs);
  const start = failures.length > 0 ? longestStart(container.replicas, context.past?.longestStart() ?? null) : null;
  const rollout = suspectRollout(observation, context);
  const tests = (context.tests ?? []).filter(({ samples }) => samples.length > 0);
  const own = [
    ...podFacts(observation, context),
    ...logFacts(context),
    ...tests.map((test) => ({ ...fact('test', 'test', test), needs: TEST_PERMISSIONS[test.route] })),
    ...cpuFacts(observation, context),
    ...memoryFacts(observation, context),
    ...(start === null ? [] : [fact('start', 'history', { seconds: start })]),
    ...(rollout ? [fact('rollout', 'spec', rollout)] : []),
  ].filter(isVisible);
  const lines = own.filter((each) => each.kind === 'line');
  return new Facts(observation, context.now, [
    ...own,
    ...peerFacts(observation, lines, context, viewer).filter(isVisible),
  ]);
}

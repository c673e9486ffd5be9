import type { Viewer } from '../../model/api/people';
import type { TriageContext } from '../context';
import type { Callee, Peers } from '../peers/peers';
import { confinedTo, mayComeFromNode, mayComeFromOutside } from '../peers/traits';
import { isIpAddress } from '../signatures/address';
import type { QuotedLine } from '../signatures/match';
import { callReasonOf } from '../signatures/signature';
import { isOwnHost } from '../symptoms/probe-response';
import type { Observation } from '../symptoms/observation';
import { fact, type Fact, type Origin } from './fact';

// What the container's node and other workloads say.

/**
 * Whether the line reports a call to something else. A probe's command calls the app itself unless it says otherwise,
 * and a server's log also reports the clients that it turns away.
 */
export function isFailedCall(
  { container, symptoms }: Observation,
  { means, host, port, serverPort }: QuotedLine,
  origin: Origin,
): boolean {
  if (!means || !callReasonOf(means)) return false;
  const serves = (number?: number): boolean => container.spec.ports.some((declared) => declared.port === number);
  const replica = symptoms[0]?.replica;
  const local = !replica || isOwnHost(replica, host);
  return !(local && (origin === 'event' || serves(serverPort) || serves(port)));
}

/** By the line's host if that leads anywhere, and else by the port that it names or that its wording implies. */
function calledIn(observation: Observation, line: QuotedLine, peers: Peers): Callee[] {
  const { host, port = line.serverPort } = line;
  const behind = host ? peers.behind(observation, host) : [];
  if (behind.length > 0 || !port || (host && !isIpAddress(host))) return behind;
  const named = peers.namedBy(observation).filter(({ ports }) => ports.includes(port));
  return named.length > 0 || host ? named : peers.troubledOn(observation, port);
}

function nodeFacts(observation: Observation, { node }: TriageContext): Fact[] {
  const { symptoms } = observation;
  const lost = symptoms[0]?.obstacle ? symptoms.slice(0, 1) : mayComeFromNode(observation) ? symptoms : [];
  const nodes = lost.map(({ replica: { pod } }) => (pod.node ? node?.(pod.node) : undefined));
  const [first] = nodes;
  // If it fails on a healthy node too, the node is not what it has in common.
  return first && nodes.every((each) => each?.pressures.length) ? [fact('node', 'node', first)] : [];
}

export function peerFacts(
  observation: Observation,
  lines: Fact<'line'>[],
  context: TriageContext,
  viewer: Viewer,
): Fact[] {
  const peers = context.peers?.seenBy(viewer);
  const waits = observation.symptoms[0]?.obstacle?.stage === 'init';
  if (!peers || !(waits || mayComeFromOutside(observation))) return nodeFacts(observation, context);

  const call = lines.find(({ data, origin }) => isFailedCall(observation, data, origin));
  const callees = (found: Callee[], how: 'named' | 'failed', origin: Origin): Fact[] =>
    found
      .filter(({ ref }) => viewer.canSee(ref.namespace))
      .map((callee) =>
        fact('callee', origin, { ...callee, how, callersFailing: peers.callersFailingWith(observation, callee) }),
      );
  const node = confinedTo(observation, context.now);
  const neighbours = node ? peers.neighboursOf(observation, node) : 0;
  const simultaneous = peers.simultaneousFailuresOf(observation);
  return [
    ...nodeFacts(observation, context),
    ...(node && neighbours > 0 ? [fact('neighbours', 'peers', { node, others: neighbours })] : []),
    ...(call ? callees(calledIn(observation, call.data, peers), 'failed', call.origin) : []),
    ...callees(peers.namedBy(observation), 'named', 'peers'),
    ...(simultaneous > 0 ? [fact('simultaneous', 'peers', { others: simultaneous })] : []),
  ];
}

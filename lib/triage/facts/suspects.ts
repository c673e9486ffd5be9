import type { IncidentRoot } from '../../model/api/incident';
import { uniqueBy } from '../../model/collections/some';
import { callsItself } from '../../model/text/host';
import { wasHealthy } from '../peers/peers';
import { affectsEveryPod, NOTICE_MS } from '../peers/traits';
import { isIpAddress } from '../signatures/address';
import { SERVER_NAMES } from '../signatures/calls';
import type { QuotedLine } from '../signatures/match';
import type { Fact, Facts } from './fact';
import { isFailedCall } from './peer-facts';

/** What has been down for much longer than a container has failed is not why it began to. */
const MAX_DELAY_MS = 30 * 60_000;

export function failedCall(facts: Facts): Fact<'line'> | undefined {
  return facts.find('line', (line, origin) => isFailedCall(facts.observation, line, origin));
}

/** The callees that went wrong at the right time to be why this container did. */
export function failingCallees(facts: Facts): Fact<'callee'>[] {
  const { observation } = facts;
  return facts.all('callee', ({ how, state, since }) => {
    if (how === 'failed') return state !== 'healthy';
    if (state === 'empty')
      return (
        failedCall(facts) ??
        (wasHealthy(observation) && observation.failures.length > 0 && affectsEveryPod(observation))
      );
    if (since === null) return false;
    const delay = observation.since - since;
    // A caller that never worked is dated by its start, however soon after that its callee failed.
    if (state !== 'troubled') return delay < MAX_DELAY_MS && (delay > -NOTICE_MS || !wasHealthy(observation));
    return Math.abs(delay) < NOTICE_MS && wasHealthy(observation);
  });
}

/** The callees most likely to be at fault: the one that a failed call names, those that fail, or one that others share. */
export function suspectCallees(facts: Facts): Fact<'callee'>[] {
  const called = facts.all('callee', ({ how }) => how === 'failed');
  const host = failedCall(facts)?.data.host;
  // A call to something that is no Service says that the Services are not the trouble.
  if (called.length > 0 || (host && !isIpAddress(host))) return called;
  const failing = failingCallees(facts);
  const most = Math.max(1, ...facts.all('callee').map(({ data }) => data.callersFailing));
  return failing.length > 0 ? failing : facts.all('callee', ({ callersFailing }) => callersFailing === most);
}

export function suspectsOf(facts: Facts): IncidentRoot[] {
  const roots = suspectCallees(facts).map(({ data: { ref } }) => ({
    kind: ref.kind,
    namespace: ref.namespace,
    name: ref.name,
  }));
  const host = failedCall(facts)?.data.host;
  if (roots.length > 0 || !host || callsItself(host)) return uniqueBy(roots, (root) => root);
  // A short name means another host in each namespace.
  return [
    {
      kind: 'Host',
      ...(!host.includes('.') && { namespace: facts.observation.container.workload.ref.namespace }),
      name: host,
    },
  ];
}

/** What the failed call went to: "mysql:3306". */
export function targetOf(facts: Facts, { host, port, serverPort }: QuotedLine): string {
  const [callee, ...others] = suspectCallees(facts);
  const known = others.length === 0 ? callee?.data.ref.name : undefined;
  const name = host && !isIpAddress(host) ? host : (known ?? host);
  const number = port ?? (host ? undefined : serverPort);
  if (!name) return SERVER_NAMES[serverPort ?? 0] ?? 'something that it calls';
  return number ? `${name}:${number}` : name;
}

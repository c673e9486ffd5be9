import type { HttpHeader, Probe } from '../../model/probe/probe';
import type { Remedy } from '../../model/api/verdict';
import type { Facts } from '../facts/fact';
import { workingSiblings } from '../facts/queries';
import type { Failure } from '../symptoms/failure';
import { onSamePort, repoint } from './repoint';
import { asTrial } from './trial';

function valueOf({ httpGet }: Probe, header: string): string | undefined {
  return httpGet?.httpHeaders?.find(({ name }) => name.toLowerCase() === header.toLowerCase())?.value;
}

function sendHeader(facts: Facts, failure: Failure, header: HttpHeader, reasoning: string): Remedy | null {
  if (!failure.settings.httpGet || valueOf(failure.settings, header.name) !== undefined) return null;
  return repoint(facts, failure, {
    label: `Send ${header.name}: ${header.value}`,
    reasoning,
    outcome: `send the header ${header.name}: ${header.value}`,
    shares: (probe) =>
      Boolean(probe.httpGet) && onSamePort(facts, failure, probe) && valueOf(probe, header.name) === undefined,
    handler: ({ httpGet }) => ({ httpGet: { ...httpGet, httpHeaders: [...(httpGet?.httpHeaders ?? []), header] } }),
  });
}

/** The name comes from a sibling probe or an Ingress. It is never guessed, and never taken from env. */
export function sendHost(facts: Facts, failure: Failure): Remedy | null {
  const sibling = workingSiblings(facts, failure)
    .map(([, probe]) => valueOf(probe, 'Host'))
    .find(Boolean);
  const value = sibling ?? facts.observation.container.workload.services?.flatMap(({ hosts }) => hosts)[0];
  const reasoning = sibling
    ? 'Another probe of the container sends this Host header.'
    : 'The Ingress sends requests with this Host header.';
  return value ? sendHeader(facts, failure, { name: 'Host', value }, reasoning) : null;
}

export function sendForwardedProto(facts: Facts, failure: Failure): Remedy | null {
  const reasoning =
    'This header tells the app that a proxy has terminated TLS, so no redirect is needed. Some apps ignore it.';
  const remedy = sendHeader(facts, failure, { name: 'X-Forwarded-Proto', value: 'https' }, reasoning);
  return remedy && asTrial(remedy);
}

import type { CallReason, Reason } from '../../model/api/verdict';
import type { Fact, Facts } from '../facts/fact';
import { isFailedCall } from '../facts/peer-facts';
import { targetOf } from '../facts/suspects';
import type { Line } from '../signatures/match';
import { callReasonOf } from '../signatures/signature';

/** What a line says is wrong, in a sentence, and what to do about it. */
export interface Explanation {
  line: Fact<'line'>;
  reason: Reason;
  summary: string;
  advice: string;
}

type Words = [summary: string, advice: string];

const OF_CALLS: Record<CallReason, (target: string) => Words> = {
  dns: (target) => [`Cannot resolve the name of ${target}.`, 'Check that name, its Service, and the cluster DNS.'],
  unreachable: (target) => [`Cannot reach ${target}.`, 'Check that it is up, and its address and port.'],
  login: (target) => [`Cannot log in to ${target}.`, 'Check the credentials, and the rights that go with them.'],
  tls: (target) => [`Cannot set up TLS with ${target}.`, 'Check the certificate, its authority and the scheme.'],
  overloaded: (target) => [
    `Cannot get a connection to ${target}, which is at its limit.`,
    "Raise that limit, or shrink its clients' pools.",
  ],
};

const OF_ITS_OWN: Partial<Record<Reason, (line: Line) => Words>> = {
  'port-in-use': ({ port }) => [
    `Cannot listen: ${port ? `port ${port}` : 'its port'} is in use.`,
    'The containers of a pod share their ports, and with hostNetwork those of the node too.',
  ],
  permission: () => [
    'It is denied a permission that it needs.',
    "Check its user, securityContext and the volumes' owners.",
  ],
  'disk-full': () => ['A disk that it writes to is full.', 'Free space, or enlarge the volume.'],
  config: ({ name }) => [
    name ? `It lacks the setting ${name}.` : 'It rejects its configuration.',
    'Correct its config file, arguments or env.',
  ],
  'missing-code': ({ name }) => [
    `Cannot load ${name ?? 'part of its code'}.`,
    'Rebuild the image with it, or go back to one that has it.',
  ],
  command: ({ name }) => [
    `Cannot run ${name ?? 'its command'}.`,
    "Check the command, the image and the image's architecture.",
  ],
  panic: () => ['It dies of an error that it does not handle.', 'Read the stack trace in its previous log.'],
  'lease-lost': () => [
    'It exits because it lost its leader election lease.',
    "Look at the API server's latency, and at its own CPU.",
  ],
};

function explain(facts: Facts, line: Fact<'line'>): Explanation[] {
  const { means } = line.data;
  const call = means && isFailedCall(facts.observation, line.data, line.origin) ? callReasonOf(means) : undefined;
  const reason = call ?? (means as Reason);
  const [summary, advice] = (call ? OF_CALLS[call](targetOf(facts, line.data)) : OF_ITS_OWN[reason]?.(line.data)) ?? [];
  return summary && advice ? [{ line, reason, summary, advice }] : [];
}

/** The likeliest cause first. */
export function explanations(facts: Facts): Explanation[] {
  return facts.all('line').flatMap((line) => explain(facts, line));
}

export function isAboutCall({ reason }: Explanation): boolean {
  return reason in OF_CALLS;
}

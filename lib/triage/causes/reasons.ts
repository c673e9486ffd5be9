import type { CallReason, Reason } from '../../model/api/verdict';
import type { Fact, Facts } from '../facts/fact';
import { isFailedCall } from '../facts/peer-facts';
import { targetOf } from '../facts/suspects';
import type { QuotedLine } from '../signatures/match';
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
  dns: (target) => [
    `The app cannot resolve the name of ${target}.`,
    'Check that name, its Service, and the cluster DNS.',
  ],
  unreachable: (target) => [
    `The app cannot reach ${target}.`,
    'Check that the dependency is running, and that its address and port are correct.',
  ],
  login: (target) => [`The app cannot log in to ${target}.`, 'Check the credentials and their permissions.'],
  tls: (target) => [`The app cannot set up TLS with ${target}.`, 'Check the certificate, its CA and the URL scheme.'],
  overloaded: (target) => [
    `The app cannot connect to ${target}, which has reached its connection or rate limit.`,
    "Raise that limit, or make the clients' connection pools smaller.",
  ],
};

const OF_ITS_OWN: Partial<Record<Reason, (line: QuotedLine) => Words>> = {
  'port-in-use': ({ port }) => [
    `The app cannot listen: ${port ? `port ${port}` : 'its port'} is already in use.`,
    'Find what else uses the port: another container in the pod or, with hostNetwork, a process on the node.',
  ],
  permission: () => [
    'The app does not have a permission that it needs.',
    "Check the container's user, its securityContext and the ownership of its volumes.",
  ],
  'disk-full': () => ['A disk that the app writes to is full.', 'Free space, or enlarge the volume.'],
  config: ({ name }) => [
    name ? `The app is missing the setting ${name}.` : 'The app rejects its configuration.',
    'Correct the config file, arguments or environment variables.',
  ],
  'missing-code': ({ name }) => [
    `The app cannot load ${name ?? 'part of its code'}.`,
    'Rebuild the image with the missing code, or roll back to an image that has it.',
  ],
  command: ({ name }) => [
    `The container cannot run ${name ?? 'its command'}.`,
    "Check the command, the image and the image's architecture.",
  ],
  panic: () => ['The app crashes with an unhandled error.', 'Read the stack trace in the previous container log.'],
  'lease-lost': () => [
    'The app exits because it lost its leader election lease.',
    "Check the API server's latency and the container's CPU.",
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

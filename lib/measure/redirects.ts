import { isIPv6 } from 'node:net';
import { truncate } from '../model/text/format';
import type { PodRecord } from '../model/kubernetes/records';
import { maskText } from '../model/masking/masking';
import type { TestSample } from '../model/probe/probe-test';
import { testPathProblem, type HttpEndpoint } from '../model/probe/test-endpoint';
import type { PodCall, PodCaller } from '../sources/source';
import type { TestPlan } from './test-plan';

/** The kubelet fails on the tenth redirect. */
const MAX_REQUESTS = 10;
const MAX_TARGET_LENGTH = 80;
const SCHEMES: Partial<Record<string, HttpEndpoint['scheme']>> = { 'http:': 'HTTP', 'https:': 'HTTPS' };
const DEFAULT_PORTS = { HTTP: 80, HTTPS: 443 };

interface ProbeAttempt {
  sample: Omit<TestSample, 'ageSeconds'>;
  /** The last request, whose outcome the sample gives. */
  lastCall: PodCall;
}

/** The API server refuses a pod that has no address, so the placeholder is used only while the cache lags. */
export function authorityOf({ ip }: PodRecord, { port }: { port: number }): string {
  return `${ip && isIPv6(ip) ? `[${ip}]` : (ip ?? 'pod')}:${port}`;
}

function podUrl(pod: PodRecord, endpoint: HttpEndpoint): URL {
  return new URL(`${endpoint.scheme.toLowerCase()}://${authorityOf(pod, endpoint)}${endpoint.path}`);
}

/** Null where a test may not go. */
function allowedEndpoint({ protocol, port, pathname, search }: URL, allowedPorts: number[]): HttpEndpoint | null {
  const scheme = SCHEMES[protocol];
  if (!scheme) return null;
  const endpoint = { scheme, port: Number(port || DEFAULT_PORTS[scheme]), path: pathname + search };
  return allowedPorts.includes(endpoint.port) && !testPathProblem(endpoint.path) ? endpoint : null;
}

/** Without the query, which often holds a session or a one-time code under a name that masking does not know. */
function describeTarget(target: URL | null, from: URL, secrets: string[]): string {
  if (!target) return 'an unreadable address';
  const origin = target.origin === from.origin ? '' : `${target.protocol}//${target.host}`;
  return truncate(maskText(origin + target.pathname.replace(/;[^/]*/g, ''), secrets), MAX_TARGET_LENGTH);
}

/** One attempt as the kubelet makes it: redirects on the same host name are followed, under one deadline. */
export async function followRedirects(
  plan: TestPlan & { endpoint: HttpEndpoint },
  send: PodCaller['call'],
  signal: AbortSignal,
): Promise<ProbeAttempt> {
  const { pod } = plan.replica;
  const { headers, allowedPorts } = plan;
  const first = podUrl(pod, plan.endpoint);
  const ownHost = headers.find(({ name }) => name.toLowerCase() === 'host')?.value;
  let endpoint: HttpEndpoint = plan.endpoint;
  let seconds = 0;
  let redirect: TestSample['redirect'];

  for (let requests = 1; ; requests++) {
    const url = podUrl(pod, endpoint);
    const host = ownHost || authorityOf(pod, endpoint);
    const deadlineSeconds = Math.max(0, plan.deadlineSeconds - seconds);
    const lastCall: PodCall = { pod: pod.ref, endpoint, headers, host, deadlineSeconds, signal };
    const reply = await send(lastCall);
    seconds = Math.round((seconds + reply.seconds) * 1000) / 1000;
    const end = (result: TestSample['result'], status: number | null): ProbeAttempt => ({
      sample: { result, status, seconds, overheadSeconds: reply.overheadSeconds, ...(redirect && { redirect }) },
      lastCall,
    });
    if (reply.location === undefined) return end(reply.result, reply.status);

    const target = reply.location === null ? null : URL.parse(reply.location, url.href);
    redirect = { to: describeTarget(target, first, pod.secrets), followed: false };
    if (target && target.hostname !== first.hostname) return end('answered', reply.status);
    if (requests === MAX_REQUESTS) return end('too-many-redirects', null);
    const next = target && allowedEndpoint(target, allowedPorts);
    if (!next) return end('redirect-not-followed', null);
    redirect.followed = true;
    endpoint = next;
  }
}

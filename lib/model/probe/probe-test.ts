import type { Access } from '../api/container';
import { formatLatency, formatSpread } from '../text/format';
import { describeHandler } from './describe-probe';
import { portOf, type HttpHeader, type Probe, type ProbeType } from './probe';
import type { Port } from '../kubernetes/records';
import { maskPath } from '../masking/secrets';

/** Where a test's requests go, inside one pod. */
export interface Endpoint {
  scheme: 'HTTP' | 'HTTPS';
  port: number;
  path: string;
}

/**
 * - "answered" is a final HTTP status from the app.
 * - "silent" got no response in time, and "interrupted" was still waiting when the container ended. Both are given only
 *   for a port that the API server is known to reach.
 * - "tls" is a wrong scheme or a failed handshake, and "not-http" a response that is neither HTTP/1 nor TLS.
 * - "redirect-not-followed" is a redirect that the kubelet follows but a test is not allowed to follow, so its outcome is unknown.
 * - "unreachable" says nothing about the app, so it fails the test and is not kept.
 */
export type SampleResult =
  | 'answered'
  | 'silent'
  | 'interrupted'
  | 'refused'
  | 'reset'
  | 'tls'
  | 'not-http'
  | 'too-many-redirects'
  | 'redirect-not-followed'
  | 'unreachable';

export interface TestSample {
  result: SampleResult;
  /** Null unless it was answered. */
  status: number | null;
  /** Includes redirects, and the way through the API server. */
  seconds: number;
  /** How long the container had been running when the request was sent. */
  ageSeconds: number;
  /** The last one, with `to` masked and short. An answered sample that did not follow it was sent to another host. */
  redirect?: { to: string; followed: boolean };
}

export interface ProbeTest {
  id: string;
  probe: ProbeType;
  pod: string;
  endpoint: Endpoint;
  /** Whether it went where the probe itself goes, and not to another port, path or scheme. */
  asProbed: boolean;
  /** "failed" is the test's own failure, which says nothing about the app. */
  state: 'waiting' | 'running' | 'done' | 'failed';
  /** Why it waits or failed, or how it differs from the kubelet's own request. */
  note: string | null;
  startedAt: string;
  deadlineSeconds: number;
  samples: TestSample[];
}

export interface ProbeTests {
  access: Access;
  /** Newest first. */
  tests: ProbeTest[];
}

/** The API server would act on these itself, or they belong to one hop alone. */
const NOT_RELAYED =
  /^(authorization|host|impersonate-.*|x-remote-.*|proxy-.*|connection|upgrade|te|expect|transfer-encoding|content-length)$/i;

export function isRelayed({ name, value }: HttpHeader): boolean {
  return !NOT_RELAYED.test(name) && /^[\t -~]*$/.test(value);
}

/** Why an HTTP probe cannot be tested, or null if it can. */
export function protocolProblem({ httpGet }: Probe): string | null {
  if ((httpGet?.protocol ?? 'HTTP1') === 'HTTP1') return null;
  return `A probe with protocol ${httpGet?.protocol} cannot be tested: the API server relays plain HTTP only as HTTP/1.1.`;
}

/** Where an HTTP/1 probe goes. Null for any other, and for one whose port has no number. */
export function endpointOf(probe: Probe, ports: Port[]): Endpoint | null {
  const { httpGet } = probe;
  const port = portOf(probe, ports);
  if (!httpGet || port === null || protocolProblem(probe)) return null;
  return {
    scheme: httpGet.scheme === 'HTTPS' ? 'HTTPS' : 'HTTP',
    port,
    path: (httpGet.path ?? '').replace(/^\/?/, '/'),
  };
}

/** As the kubelet judges it, but for the timeout. A redirect to another host passes, with a warning. */
export function passes({ status }: TestSample): boolean {
  return status !== null && status >= 200 && status < 400;
}

/** A 3xx passes without checking anything, so only a final 2xx shows that an endpoint is fit for a probe. */
export function provesEndpoint({ samples }: ProbeTest): boolean {
  const answered = samples.filter(({ result, redirect }) => result === 'answered' || redirect);
  return answered.length > 0 && answered.every(({ status }) => status !== null && status >= 200 && status < 300);
}

export function describeEndpoint({ scheme, port, path }: Endpoint): string {
  return describeHandler({ httpGet: { scheme, port, path: maskPath(path) } });
}

const RESULT_LABELS: Record<Exclude<SampleResult, 'answered'>, string> = {
  silent: 'no response',
  interrupted: 'still waiting when the container ended',
  refused: 'connection refused',
  reset: 'closed without a response',
  tls: 'wrong scheme',
  'not-http': 'a response that is not HTTP/1',
  'too-many-redirects': 'too many redirects',
  'redirect-not-followed': 'a redirect that the kubelet follows but a test is not allowed to follow',
  unreachable: 'unreachable from the API server',
};

function describeResult({ result, status }: TestSample): string {
  return result === 'answered' ? `HTTP ${status}` : RESULT_LABELS[result];
}

export function describeSample(sample: TestSample): string {
  const { result, redirect } = sample;
  const label = describeResult(sample);
  if (!redirect) return label;
  if (redirect.followed) return `${label} after a redirect to ${redirect.to}`;
  return result === 'answered'
    ? `${label} (a redirect to another host, ${redirect.to}, which the kubelet counts as a pass with a warning)`
    : `${label} (to ${redirect.to})`;
}

/** "5 × HTTP 200 in 1.5 s to 1.6 s; 1 × connection refused" */
export function describeSamples(samples: TestSample[]): string {
  return [...new Set(samples.map(describeSample))]
    .map((label) => {
      const alike = samples.filter((sample) => describeSample(sample) === label);
      const span = formatSpread(
        alike.map(({ seconds }) => seconds),
        formatLatency,
      );
      const timed = { answered: ` in ${span}`, silent: ` in ${span}`, interrupted: `, after ${span}` };
      return `${alike.length} × ${label}${timed[alike[0]?.result as keyof typeof timed] ?? ''}`;
    })
    .join('; ');
}

const MAX_DECODINGS = 4;

/** Why a path may not be tested. Through the API server's proxy, a dot segment would lead out of the pod. */
export function testPathProblem(path: string): string | null {
  if (!/^\/[!-~]*$/.test(path) || path.includes('#'))
    return 'must start with /, and contain no space, # or non-ASCII character';
  let decoded = path.split('?')[0] ?? '';
  for (let round = 0; round <= MAX_DECODINGS; round++) {
    if (/(^|[/\\])\.\.?([/\\;?#]|$)/.test(decoded)) return 'must not contain a . or .. segment, encoded or not';
    if (/[\\\p{Cc}]/u.test(decoded)) return 'must not contain a backslash or a control character';
    if (decoded.includes('//')) return 'must not contain //, which the API server would not forward unchanged';
    const next = decoded.replace(/%([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
    if (next === decoded)
      return /%(?![0-9a-f]{2})/i.test(path.split('?')[0] ?? '')
        ? 'has a % that is not followed by two hex digits'
        : null;
    decoded = next;
  }
  return 'is percent-encoded too many times';
}

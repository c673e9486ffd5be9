import type { Access } from './container';
import { formatLatency, formatSpread } from './format';
import { maskText } from './masking';
import { portOf, type HttpHeader, type Probe, type ProbeType } from './probe';
import type { Port } from './records';

/** Where a test's requests go, inside one pod. */
export interface Endpoint {
  scheme: 'HTTP' | 'HTTPS';
  port: number;
  path: string;
}

/**
 * "answered" is any HTTP status from the app. "silent" waited out the whole deadline, and "interrupted" was still
 * waiting when the container ended.
 */
export type SampleResult = 'answered' | 'silent' | 'interrupted' | 'refused' | 'reset' | 'tls' | 'unreachable';

export interface Sample {
  result: SampleResult;
  status: number | null;
  /** Includes the way through the API server. */
  seconds: number;
  /** How long the container had been running when the request was sent. */
  ageSeconds: number;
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
  samples: Sample[];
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

/** Where an HTTP probe goes. Null for any other, and for one whose port has no number. */
export function endpointOf(probe: Probe, ports: Port[]): Endpoint | null {
  const { httpGet } = probe;
  const port = portOf(probe, ports);
  if (!httpGet || port === null) return null;
  return {
    scheme: httpGet.scheme === 'HTTPS' ? 'HTTPS' : 'HTTP',
    port,
    path: (httpGet.path ?? '').replace(/^\/?/, '/'),
  };
}

export function passes({ status }: Sample): boolean {
  return status !== null && status >= 200 && status < 400;
}

/** A redirect is not followed, so only a 2xx shows that an endpoint is fit for a probe. */
export function provesEndpoint({ samples }: ProbeTest): boolean {
  const answered = samples.filter(({ result }) => result === 'answered');
  return answered.length > 0 && answered.every(({ status }) => status !== null && status >= 200 && status < 300);
}

export function describeEndpoint({ scheme, port, path }: Endpoint): string {
  return `${scheme === 'HTTPS' ? 'HTTPS' : 'GET'} :${port}${maskText(path)}`;
}

const RESULT_LABELS: Record<Exclude<SampleResult, 'answered'>, string> = {
  silent: 'no answer',
  interrupted: 'still waiting when the container ended',
  refused: 'refused',
  reset: 'closed without an answer',
  tls: 'wrong scheme',
  unreachable: 'unreachable from the API server',
};

export function describeSample({ result, status }: Sample): string {
  return result === 'answered' ? `HTTP ${status}` : RESULT_LABELS[result];
}

/** "5 × HTTP 200 in 1.5 s to 1.6 s; 1 × refused" */
export function describeSamples(samples: Sample[]): string {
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

const MOST_DECODINGS = 4;

/** Why a path may not be tested. Through the API server's proxy, a dot segment would lead out of the pod. */
export function testPathProblem(path: string): string | null {
  if (!/^\/[!-~]*$/.test(path) || path.includes('#'))
    return 'must begin with /, and hold no space, # or non-ASCII character';
  let decoded = path.split('?')[0] ?? '';
  for (let round = 0; round <= MOST_DECODINGS; round++) {
    if (/(^|[/\\])\.\.?([/\\;?#]|$)/.test(decoded)) return 'must not hold a . or .. segment, encoded or not';
    if (/[\\\p{Cc}]/u.test(decoded)) return 'must not hold a backslash or a control character';
    if (decoded.includes('//')) return 'must not hold //, which the API server would not pass on as it is';
    const next = decoded.replace(/%([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
    if (next === decoded)
      return /%(?![0-9a-f]{2})/i.test(path.split('?')[0] ?? '') ? 'has a % that encodes nothing' : null;
    decoded = next;
  }
  return 'is encoded too many times over';
}

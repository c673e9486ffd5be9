import type { Access } from '../api/container';
import type { ProbeType } from './probe';
import type { Endpoint } from './test-endpoint';
import type { TestRoute } from './test-route';

/** Enough to meet a spike that hits one request in three. */
export const MAX_SAMPLES = 10;

/**
 * - "answered" is a final HTTP status from the app, "grpc-status" a gRPC one, and "exited" a command's exit code.
 * - "open" is a TCP connection that was not refused. Port-forwarding tells no more than that, so it has no time.
 * - "silent" got no response in time, and "interrupted" was still waiting when the container ended. Both are given only
 *   for a port that the API server is known to reach.
 * - "tls" is a wrong scheme or a failed handshake, and "not-http" a response that is neither HTTP/1 nor TLS.
 * - "redirect-not-followed" is a redirect that the kubelet follows but a test is not allowed to follow, so its outcome is unknown.
 * - "unreachable" says nothing about the app, so it fails the test and is not kept.
 */
export type SampleResult =
  | 'answered'
  | 'grpc-status'
  | 'exited'
  | 'open'
  | 'silent'
  | 'interrupted'
  | 'refused'
  | 'reset'
  | 'tls'
  | 'not-http'
  | 'not-grpc'
  | 'cannot-run'
  | 'too-many-redirects'
  | 'redirect-not-followed'
  | 'unreachable';

export interface TestSample {
  result: SampleResult;
  /** Null unless it was answered. */
  status: number | null;
  exitCode?: number;
  /** The health service's status, such as SERVING, or the call's error code, such as UNIMPLEMENTED. */
  grpcStatus?: string;
  /** Includes redirects, and a request's way through the API server. */
  seconds: number;
  /** How long the API server and the kubelet took to set up the stream. It is not part of `seconds`. */
  overheadSeconds?: number;
  /** How long the container had been running when the request was sent. */
  ageSeconds: number;
  /** The last one, with `to` masked and short. An answered sample that did not follow it was sent to another host. */
  redirect?: { to: string; followed: boolean };
}

export interface ProbeTest {
  id: string;
  probe: ProbeType;
  pod: string;
  route: TestRoute;
  /** Masked. */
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
  /** The start of what a command printed, masked: in its last failed run, or else its last run. */
  output?: string;
}

export interface ProbeTests {
  /** To an HTTP test, by either route. */
  access: Access;
  /** Null if the cluster could not be asked. `access` then says why. */
  routes: Record<TestRoute, Access> | null;
  /** Newest first. */
  tests: ProbeTest[];
}

/** As the kubelet judges it, but for the timeout. A redirect to another host passes, with a warning. */
export function passes({ result, status, exitCode, grpcStatus }: Omit<TestSample, 'ageSeconds'>): boolean {
  if (status !== null) return status >= 200 && status < 400;
  return result === 'open' || exitCode === 0 || grpcStatus === 'SERVING';
}

/** A 3xx or an open port passes without checking anything, so only a final 2xx or SERVING shows that an endpoint is fit for a probe. */
export function provesEndpoint({ samples }: ProbeTest): boolean {
  const answered = samples.filter(({ status, grpcStatus, redirect }) => status ?? grpcStatus ?? redirect);
  return answered.length > 0 && answered.every((sample) => passes(sample) && (sample.status ?? 0) < 300);
}

import { isCombined, type FailureKind } from '../../model/probe/failure';
import { portOf } from '../../model/probe/probe';
import type { Replica } from '../../model/kubernetes/workload';
import { callsItself } from '../../model/text/host';
import { readMessage, type QuotedLine } from '../signatures/match';
import type { Meaning } from '../signatures/signature';
import type { FailureEvent } from './events';

/** What a failed attempt met, in the same terms whichever handler, program or mesh made it. */
export type ResponseKind =
  | 'refused'
  | 'timeout'
  | 'closed'
  | 'unreachable'
  | 'tls'
  | 'not-http'
  | 'redirect'
  | 'no-such-path'
  | 'bad-request'
  | 'login'
  | 'loading'
  | 'unavailable'
  | 'busy'
  | 'negative'
  | 'no-health-service'
  | 'broken-command'
  | 'error'
  /** Istio's agent returns 500 for a refusal and a timeout as well as for the app's own 500. */
  | 'hidden';

export interface ProbeResponse {
  kind: ResponseKind;
  status?: number;
  /** What the probe's command printed. */
  output?: QuotedLine;
  /** Where a redirect led. */
  redirect?: { scheme: string; port: number };
}

const BY_FAILURE: Record<FailureKind, ResponseKind> = {
  timeout: 'timeout',
  refused: 'refused',
  reset: 'closed',
  unreachable: 'unreachable',
  'http-status': 'negative',
  tls: 'tls',
  'exec-missing': 'broken-command',
  'exec-failed': 'negative',
  'grpc-status': 'unavailable',
  'grpc-unimplemented': 'no-health-service',
  'runtime-error': 'error',
  redirect: 'redirect',
  other: 'error',
};

const BY_STATUS: Record<number, ResponseKind> = {
  400: 'bad-request',
  401: 'login',
  403: 'login',
  404: 'no-such-path',
  405: 'no-such-path',
  410: 'no-such-path',
  415: 'not-http',
  421: 'bad-request',
  503: 'unavailable',
};

const BY_MEANING: Partial<Record<Meaning, ResponseKind>> = {
  refused: 'refused',
  'timed-out': 'timeout',
  login: 'login',
  tls: 'tls',
  'expects-tls': 'tls',
  'expects-http2': 'not-http',
  loading: 'loading',
  busy: 'busy',
  command: 'broken-command',
  'missing-code': 'broken-command',
};

/** Linkerd's proxy takes every connection, and responds in the app's place where it cannot make its own. */
const BY_LINKERD_STATUS: Record<number, ResponseKind> = { 502: 'refused', 504: 'timeout' };

function isBehindLinkerd({ pod, spec }: Replica): boolean {
  return spec.name !== 'linkerd-proxy' && pod.spec.containers.some(({ name }) => name === 'linkerd-proxy');
}

/** Its own loopback, address or name, as opposed to something else that it calls. */
export function isOwnHost({ pod }: Replica, host: string | undefined): boolean {
  return host === undefined || callsItself(host) || host === pod.ip || host.split('.')[0] === pod.ref.name;
}

function ofStatus(replica: Replica, status: number): ProbeResponse {
  if (replica.spec.meshed && status === 500) return { kind: 'hidden', status };
  const fromProxy = isBehindLinkerd(replica) ? BY_LINKERD_STATUS[status] : undefined;
  return { kind: fromProxy ?? BY_STATUS[status] ?? 'negative', status };
}

function ofOutput(replica: Replica, text: string): ProbeResponse {
  const output = readMessage(text, 'probe', replica.pod.secrets);
  const { means, status, host } = output;
  // A refused login names the client's address, if any.
  const own = means === 'login' || isOwnHost(replica, host);
  if (status) return { kind: BY_STATUS[status] ?? 'negative', status, output };
  return { kind: (own && means && BY_MEANING[means]) || 'negative', output };
}

/** The kubelet names the last address that it asked. */
function redirectIn({ spec }: Replica, { signal, message }: FailureEvent, text: string): ProbeResponse['redirect'] {
  const probe = spec.probes[signal.probe];
  const [, scheme, written] = /^Get "?(https?):\/\/(?:\[[^\]]{1,45}\]|[^/:"]{1,253})(?::(\d{1,5}))?/.exec(text) ?? [];
  const own = probe?.httpGet && portOf(probe, spec.ports);
  // A combined event may be worded for another container of the pod.
  if (!scheme || !own || spec.meshed || isCombined(message)) return undefined;
  const port = Number(written ?? (scheme === 'https' ? 443 : 80));
  const sameScheme = scheme === (probe.httpGet?.scheme || 'HTTP').toLowerCase();
  return sameScheme && port === own ? undefined : { scheme, port };
}

function read(replica: Replica, event: FailureEvent): ProbeResponse {
  const { kind, status, probe, result } = event.signal;
  const text = event.message.replace(/^.{0,100}? probe [\w ]{1,50}:\s*/, '');
  const redirect = redirectIn(replica, event, text);
  if (redirect) return { kind: 'redirect', redirect };
  if (status) return ofStatus(replica, status);
  // The kubelet dials gRPC until its timeout, so that is how it words a refusal.
  if (text.startsWith('timeout: failed to connect service')) return { kind: 'refused' };
  if (kind === 'other' && /malformed HTTP|server preface|frame too large/.test(text)) return { kind: 'not-http' };
  if (kind === 'grpc-status' && /code = NotFound|SERVICE_UNKNOWN/.test(text)) return { kind: 'no-such-path' };
  if (kind === 'grpc-status' && text.includes('code = ')) return { kind: 'login' };
  const printed = replica.spec.probes[probe]?.exec && result === 'failed' && !/^(command |rpc error)/.test(text);
  if (kind === 'exec-failed' || kind === 'exec-missing' || (printed && kind === 'timeout')) {
    const response = ofOutput(replica, text);
    return kind === 'exec-missing' ? { ...response, kind: 'broken-command' } : response;
  }
  return { kind: BY_FAILURE[kind] };
}

/** An event is read once, since a failing container is assessed every few seconds. */
const responses = new WeakMap<FailureEvent, ProbeResponse>();

export function responseOf(replica: Replica, event: FailureEvent): ProbeResponse {
  const response = responses.get(event) ?? read(replica, event);
  responses.set(event, response);
  return response;
}

/** What every app returns for a while after its start. */
export function isOfStarting({ kind }: ProbeResponse): boolean {
  return kind === 'refused' || kind === 'loading' || kind === 'hidden';
}

import type { IncomingHttpHeaders } from 'node:http';
import { isProbedeckError, ProbedeckError, type ErrorCode } from '../../../model/api/errors';
import { truncate } from '../../../model/text/format';
import { maskText } from '../../../model/masking/masking';

/** The API server's Status object. */
export interface ApiStatus {
  kind?: string;
  code?: number;
  message?: string;
  reason?: string;
  details?: { causes?: { field?: string; message?: string }[]; retryAfterSeconds?: number };
}

/** Kubernetes asks for half a minute at most. A gateway's wrong value must not stop updates for a day. */
const MAX_RETRY_AFTER_MS = 120_000;

/** A date uses the server's clock, so it is measured from the server's own Date. */
export function retryAfterIn({ 'retry-after': value = '', date = '' }: IncomingHttpHeaders): number | undefined {
  const waitMs = /^[-+\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - (Date.parse(date) || Date.now());
  return waitMs > 0 ? waitMs : undefined;
}

/** A webhook's denial, a webhook that could not be called, and a ValidatingAdmissionPolicy's denial. */
const STOPPED_BY_ADMISSION =
  /^admission webhook "[^"]*" denied the request|^Internal error occurred: failed calling webhook "|is forbidden: ValidatingAdmissionPolicy '/;

/** Admission may answer with any status, yet its 401 is no expired login, and after its 500 nothing was written. */
function effectiveStatus(status: number, { message = '' }: ApiStatus): number {
  return status !== 403 && STOPPED_BY_ADMISSION.test(message) ? 400 : status;
}

/** The cluster responded with an error status. */
export class ApiError extends ProbedeckError {
  readonly status: number;
  readonly reply: ApiStatus;
  /** Zero unless it asked for a wait. */
  readonly retryAfterMs: number;

  constructor(answered: number, reply: ApiStatus, context: string, retryAfterMs?: number) {
    const status = effectiveStatus(answered, reply);
    super(...describeReply(status, reply, context));
    this.status = status;
    this.reply = reply;
    const askedMs = retryAfterMs ?? (reply.details?.retryAfterSeconds ?? 0) * 1000;
    this.retryAfterMs = Math.min(askedMs, MAX_RETRY_AFTER_MS);
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): error is ApiError {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** The API server turned down the impersonation itself, before it looked at the request. */
export function isImpersonationRefusal({ message = '' }: ApiStatus): boolean {
  return message.includes('cannot impersonate resource');
}

/** Whether the same request may well succeed later. */
export function isTransient(error: unknown): boolean {
  return isProbedeckError(error, 'unreachable') || isProbedeckError(error, 'login-expired');
}

/** From the first structure, in Go's notation or JSON, to the end of the last, or of a message that was cut short. */
// eslint-disable-next-line regexp/no-super-linear-move -- its last choice always matches, so it never starts again
const STRUCTURES = /"?(?:map\[|\[(?=\\?["{])|[\w.&]{0,80}\{)(?:.*[}\]]"?|.*)/s;
const PRIVATE_VALUE = /(?<=(?:\.value|\.command\[\d+\]|\.args\[\d+\]): \w+ value: )"(?:[^"\\]|\\.)*"?/g;

/** A rejection may quote the whole object, env values and all, so what it quotes is cut out. */
export function safeText(message: string | undefined): string {
  const withoutQuotes = (message ?? '').replace(PRIVATE_VALUE, '(…)').replace(STRUCTURES, '(…)');
  return truncate(maskText(withoutQuotes).replace(/\s+/g, ' ').trim().replace(/\.$/, ''), 500);
}

function describeReply(status: number, reply: ApiStatus, context: string): [ErrorCode, string] {
  const said = safeText(reply.message) || `HTTP ${status}`;
  if (status === 401) return ['login-expired', `The login for "${context}" has expired or is not valid: log in again.`];
  if (status === 403) return ['forbidden', `The cluster refused: ${said}.`];
  if (status === 404) return ['not-found', `The cluster has no such object: ${said}.`];
  if (status === 409) return ['conflict', `The cluster reports a conflict: ${said}.`];
  if (status === 429) return ['unreachable', `The cluster "${context}" is overloaded (HTTP 429). Try again later.`];
  if (status >= 500 || status < 400) return ['unreachable', `The cluster "${context}" returned an error: ${said}.`];
  return ['rejected', `The cluster rejected it: ${said}.`];
}

const NETWORK_ERRORS: [RegExp, string][] = [
  [/ECONNREFUSED/, 'the connection is refused'],
  [/ENOTFOUND|EAI_AGAIN/, 'its name does not resolve'],
  [/EHOSTUNREACH|ENETUNREACH/, 'there is no route to it'],
  [/ETIMEDOUT|ABORT_ERR/, 'it does not respond'],
  [/ECONNRESET|EPIPE|PREMATURE_CLOSE|Z_BUF_ERROR/, 'the connection was lost'],
  [/CERT_HAS_EXPIRED/, 'its certificate has expired'],
  [/ALTNAME/, 'its certificate is for another name'],
  [/CERT|UNABLE_TO_VERIFY/, "its certificate is not signed by the kubeconfig's certificate authority"],
  [/EPROTO|WRONG_VERSION/, 'it does not use TLS'],
  [/ERR_OSSL|ERR_SSL/, "the kubeconfig's certificate or key is not valid"],
];

/** Undefined for an error whose code is not a known one. */
export function networkReason(cause: unknown): string | undefined {
  const { code = '' } = (cause ?? {}) as NodeJS.ErrnoException;
  return NETWORK_ERRORS.find(([pattern]) => pattern.test(String(code)))?.[1];
}

export function networkError(cause: unknown, context: string, server: URL): ProbedeckError {
  const why =
    networkReason(cause) ??
    (cause instanceof SyntaxError ? 'its response is not Kubernetes JSON' : safeText((cause as Error).message));
  return new ProbedeckError('unreachable', `Cannot reach the cluster "${context}" at ${server.origin}: ${why}.`, {
    cause,
  });
}

/** Undefined for an error that `networkError` did not make. */
export function networkFailureOf(error: unknown): 'silent' | 'garbled' | 'broken' | undefined {
  if (!isProbedeckError(error, 'unreachable') || error instanceof ApiError) return undefined;
  if (error.cause instanceof SyntaxError) return 'garbled';
  return (error.cause as NodeJS.ErrnoException | undefined)?.code === 'ETIMEDOUT' ? 'silent' : 'broken';
}

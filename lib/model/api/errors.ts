import type { Risk } from './change';
import type { ResourceEdits } from '../kubernetes/resources';
import type { Problem } from '../probe/validation';

export const HTTP_STATUS = {
  'bad-request': 400,
  unauthenticated: 401,
  'bad-host': 403,
  'bad-origin': 403,
  'read-only': 403,
  forbidden: 403,
  'cannot-impersonate': 403,
  'not-found': 404,
  'unknown-context': 404,
  conflict: 409,
  'other-cluster': 409,
  recreated: 409,
  'not-undoable': 409,
  'key-reused': 409,
  'too-large': 413,
  'invalid-probe': 422,
  'no-change': 422,
  locked: 422,
  rejected: 422,
  'cannot-test': 422,
  'confirmation-required': 428,
  'too-many': 429,
  internal: 500,
  'bad-source': 500,
  'bad-config': 500,
  'cannot-listen': 500,
  storage: 500,
  'login-expired': 502,
  'git-failed': 502,
  unreachable: 503,
  'rights-unknown': 503,
} as const;

export type ErrorCode = keyof typeof HTTP_STATUS;

export interface ErrorDetails {
  risks?: Risk[];
  problems?: Problem[];
  /** The edit as YAML, for an owner that Probedeck does not patch. */
  snippet?: string;
  /** A smaller change of resources, within the maximum that this one exceeds. */
  instead?: { label: string; resources: ResourceEdits };
  /** What an exec test would run, masked, and where. */
  exec?: { pod: string; command: string; holdsSecret: boolean };
}

export interface ErrorBody {
  error: { code: ErrorCode; message: string } & ErrorDetails;
}

/** A failure that was foreseen. Its message is fit for a user, and says what to do next. */
export class ProbedeckError extends Error {
  override readonly name = 'ProbedeckError';
  readonly code: ErrorCode;
  readonly details: ErrorDetails;

  constructor(code: ErrorCode, message: string, { cause, ...details }: ErrorDetails & ErrorOptions = {}) {
    super(message, { cause });
    this.code = code;
    this.details = details;
  }
}

/** By name, not `instanceof`: the CLI's bundle and Next's each have their own copy of the class. */
export function isProbedeckError(error: unknown, code?: ErrorCode): error is ProbedeckError {
  if (!(error instanceof Error) || error.name !== 'ProbedeckError') return false;
  return code === undefined || (error as ProbedeckError).code === code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

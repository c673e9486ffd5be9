import type { CallReason, Reason } from '../../model/api/verdict';

/** What a line says. Most are reasons of a verdict as they stand. */
export type Meaning =
  | Reason
  | 'refused'
  | 'timed-out'
  | 'waiting'
  | 'oom'
  | 'loading'
  | 'busy'
  | 'unhealthy'
  | 'http-status'
  | 'host-rejected'
  | 'expects-tls'
  | 'expects-http2'
  | 'missing-object'
  | 'harmless';

/** A log or a termination message; what a probe's command printed; or an event or status of a pod that cannot start. */
export type TextSource = 'log' | 'probe' | 'kubernetes';

export interface Signature {
  means: Meaning;
  /** It may capture `name` (a file, module, setting or object), `port` and `status`. Every repeat is bounded. */
  pattern: RegExp;
  /** Lines as the programs print them. A test runs each. */
  examples: string[];
  /** Where it applies. By default, in logs and in probes' output. */
  in?: TextSource[];
  /** The usual port of the one server that uses these words. */
  serverPort?: number;
}

const CALL_REASONS: Partial<Record<Meaning, CallReason>> = {
  dns: 'dns',
  refused: 'unreachable',
  'timed-out': 'unreachable',
  unreachable: 'unreachable',
  waiting: 'unreachable',
  login: 'login',
  tls: 'tls',
  overloaded: 'overloaded',
};

/** Undefined for a line that is not about a call to something else. */
export function callReasonOf(meaning: Meaning): CallReason | undefined {
  return CALL_REASONS[meaning];
}

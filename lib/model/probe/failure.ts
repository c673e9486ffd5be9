import type { ProbeType } from './probe';

export type FailureKind =
  | 'timeout'
  | 'refused'
  | 'reset'
  | 'unreachable'
  | 'http-status'
  | 'tls'
  | 'exec-missing'
  | 'exec-failed'
  | 'grpc-status'
  | 'grpc-unimplemented'
  | 'runtime-error'
  | 'redirect'
  | 'other';

export interface FailureSignal {
  type: 'failure';
  probe: ProbeType;
  kind: FailureKind;
  /** Only "failed" counts towards the threshold. The kubelet discards an error, and a warning passes. */
  result: 'failed' | 'errored' | 'warning';
  status?: number;
  /** The connection was never made, as opposed to made and left unanswered. */
  whileConnecting?: true;
}

/** What a kubelet event says about a container. */
export type EventSignal = FailureSignal | { type: 'kill'; probe: 'liveness' | 'startup' } | { type: 'start' };

type Pattern = readonly [RegExp, FailureKind];

const RUNTIME = /^(rpc error|OCI runtime|oci runtime|failed to (run|exec) in container|command error)/;

/** Wording that is the kubelet's or the runtime's own from its first word on. */
const PROBER_PATTERNS: Pattern[] = [
  [/^HTTP probe failed with statuscode: \d{3}\b/, 'http-status'],
  [/^(command timed out|command ".*" timed out|timeout: (failed to connect|health rpc))/s, 'timeout'],
  [/^service unhealthy \(responded with/, 'grpc-status'],
  [/^error: this server does not implement the grpc health protocol/, 'grpc-unimplemented'],
  [/^error: health rpc (probe )?failed: .*code = (NotFound|Unauthenticated|PermissionDenied)/, 'grpc-status'],
];

/** Go's network errors. They are trusted only behind a prefix of the prober's: a command can print them too. */
const NETWORK = /^(Get "?https?:|dial tcp|read tcp|error: failed to connect service|error: health rpc)/;
const NETWORK_PATTERNS: Pattern[] = [
  [/connection refused|actively refused/, 'refused'],
  [/no route to host|(network|host) is unreachable|no such host/, 'unreachable'],
  [/deadline exceeded|Client\.Timeout|i\/o timeout|handshake timeout|timed out/, 'timeout'],
  [/HTTP response to HTTPS client|tls: |x509: |malformed HTTP response "\\x1[56]/, 'tls'],
  [/connection reset|broken pipe|forcibly closed|server closed|EOF\s*$/, 'reset'],
  [/stopped after \d+ redirects/, 'redirect'],
];

const RUNTIME_PATTERNS: Pattern[] = [
  [/executable file .{0,200}not found|exec: .*(no such file or directory|permission denied)/is, 'exec-missing'],
  [/DeadlineExceeded|deadline exceeded/, 'timeout'],
];

function firstMatch(patterns: Pattern[], text: string): FailureKind | undefined {
  return patterns.find(([pattern]) => pattern.test(text))?.[1];
}

function classifyOutput(output: string, result: FailureSignal['result']): FailureKind {
  if (result === 'warning') return 'redirect';
  if (RUNTIME.test(output)) return firstMatch(RUNTIME_PATTERNS, output) ?? 'runtime-error';
  const kind = firstMatch(PROBER_PATTERNS, output);
  if (kind) return kind;
  if (result === 'errored' || NETWORK.test(output)) {
    // The URL is the user's own text, and may hold any of the words looked for.
    return firstMatch(NETWORK_PATTERNS, output.replace(/^Get \S+ /, '')) ?? 'other';
  }
  // Anything else is what a command printed before it exited with an error.
  return 'exec-failed';
}

const COMBINED = '(combined from similar events): ';
const FAILURE = /^(Liveness|Readiness|Startup) probe (failed|warning|error(?:ed)?)(?: and resulted in \w+ state)?:\s*/;

/** Whether the kubelet merged different messages into this event, so that its count is of all of them. */
export function isCombined(message: string): boolean {
  return message.startsWith(COMBINED);
}

export function readSignal(reason: string, fullMessage: string): EventSignal | null {
  const message = isCombined(fullMessage) ? fullMessage.slice(COMBINED.length) : fullMessage;
  if (reason === 'Started') return { type: 'start' };
  if (reason === 'Killing') {
    const probe = /failed (liveness|startup) probe/.exec(message)?.[1];
    return probe === 'liveness' || probe === 'startup' ? { type: 'kill', probe } : null;
  }
  const [prefix, probe, verb] = FAILURE.exec(message) ?? [];
  if (!prefix || !probe) return null;
  const output = message.slice(prefix.length);
  const result = verb === 'failed' || verb === 'warning' ? verb : 'errored';
  const signal: FailureSignal = {
    type: 'failure',
    probe: probe.toLowerCase() as ProbeType,
    kind: classifyOutput(output, result),
    result,
  };
  if (signal.kind === 'http-status') signal.status = Number(/\d{3}/.exec(output)?.[0]);
  if (signal.kind === 'timeout' && /dial tcp .*timeout|waiting for connection|failed to connect/.test(output)) {
    signal.whileConnecting = true;
  }
  return signal;
}

export const FAILURE_LABELS: Record<FailureKind, string> = {
  timeout: 'timeout',
  refused: 'connection refused',
  reset: 'connection closed',
  unreachable: 'unreachable',
  'http-status': 'bad HTTP status',
  tls: 'TLS error',
  'exec-missing': 'command not found',
  'exec-failed': 'command failed',
  'grpc-status': 'not serving',
  'grpc-unimplemented': 'no gRPC health service',
  'runtime-error': 'runtime error',
  redirect: 'redirect',
  other: 'other failure',
};

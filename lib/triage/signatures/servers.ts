import type { Signature } from './signature';

/** Lines that would otherwise be taken for the cause. */
export const HARMLESS_SIGNATURES: Signature[] = [
  {
    means: 'harmless',
    in: ['log'],
    // An app serves on when its traces or metrics cannot be sent.
    pattern:
      /\b(?:otlp|otel|opentelemetry|jaeger|zipkin|statsd|sentry|datadog|ddtrace|newrelic|telemetry|profiler)|traces export|export (?:spans|traces|metrics)|:(?:431[78]|9411|812[56]|14268)\b/i,
    examples: [
      'traces export: Post "http://collector:4318/v1/traces": dial tcp 192.0.2.9:4318: connect: connection refused',
    ],
  },
  {
    means: 'harmless',
    in: ['log'],
    pattern:
      /OnOutOfMemoryError|TLS handshake error from (?!.{1,100}HTTP request to an HTTPS)|overcommit|Failed to write PID file/,
    examples: ['Picked up JAVA_TOOL_OPTIONS: -XX:+ExitOnOutOfMemoryError'],
  },
  {
    means: 'harmless',
    in: ['log'],
    // An access log reports the app's clients, and quotes what they send.
    pattern: /"(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) [^"]{1,2000} HTTP\/[\d.]{1,3}" \d{3}\b/,
    examples: ['INFO:     192.0.2.7:51234 - "GET /me HTTP/1.1" 401 Unauthorized'],
  },
];

/** What a server says of itself, to its probe or in its log. */
export const SERVER_SIGNATURES: Signature[] = [
  {
    means: 'loading',
    pattern:
      /\bLOADING\b|[Ll]oading (?:the )?dataset in memory|Loading RDB|\bMASTERDOWN\b| - rejecting connections|database system is (?:starting up|in recovery mode|not yet accepting)|automatic recovery in progress|Starting crash recovery|Replaying WAL|is still booting|has not finished booting/,
    examples: [
      'LOADING Redis is loading the dataset in memory',
      '127.0.0.1:5432 - rejecting connections',
      'FATAL:  the database system is starting up',
      'level=info msg="Replaying WAL, this may take a while"',
    ],
  },
  {
    means: 'loading',
    in: ['probe'],
    pattern:
      /\b(?:loading|starting|initiali[sz]ing|recovering|warming|booting|bootstrapping|replaying|sync(?:ing)?|catching up|joining)\b/i,
    examples: ['role=slave; repl=sync', '{"status":"starting"}'],
  },
  {
    means: 'busy',
    in: ['probe'],
    pattern: /\bBUSY\b/,
    examples: ['BUSY Redis is busy running a script. You can only call SCRIPT KILL or SHUTDOWN NOSAVE.'],
  },
  {
    means: 'busy',
    in: ['log'],
    pattern:
      /Task queue depth is|reached (?:pm\.)?max_children|reached MaxRequestWorkers|worker_connections are not enough|thread (?:pool )?starvation|event loop (?:is |was )?(?:blocked|lag)|\bPause Full\b|Exceeded concurrency limit/i,
    examples: [
      'WARNING:waitress.queue:Task queue depth is 3',
      'WARNING: [pool www] server reached pm.max_children setting (5), consider raising it',
      'HikariPool-1 - Thread starvation or clock leap detected (housekeeper delta=48s)',
    ],
  },
  {
    means: 'host-rejected',
    pattern:
      /Invalid (?:HTTP_)?HOST header|DisallowedHost|Blocked hosts?:|Untrusted Host|Host .{1,80} is not (?:trusted|allowed)|Host not (?:allowed|permitted)|does not match an allowed host|Invalid Hostname|Host validation failed|untrusted domain|Trusted domain error/i,
    examples: [
      "Invalid HTTP_HOST header: '192.0.2.1:8000'. You may need to add '192.0.2.1' to ALLOWED_HOSTS.",
      '[ActionDispatch::HostAuthorization::DefaultResponseApp] Blocked hosts: 192.0.2.1:3000',
    ],
  },
  {
    means: 'expects-tls',
    pattern:
      /plain HTTP request (?:was sent )?to HTTPS port|HTTP request to an HTTPS server|speaking plain HTTP to an SSL|plaintext http traffic on an https|not an SSL\/TLS record|host and port requires TLS/i,
    examples: ['http: TLS handshake error from 192.0.2.1:51234: client sent an HTTP request to an HTTPS server'],
  },
  {
    means: 'expects-http2',
    pattern:
      /Unexpected HTTP\/1\.x request|HTTP\/2 only endpoint|bogus greeting from client|HTTP\/0\.9 when not allowed/,
    examples: ['io.netty.handler.codec.http2.Http2Exception: Unexpected HTTP/1.x request: GET /healthz'],
  },
  {
    means: 'http-status',
    in: ['probe'],
    pattern: /(?:returned error:(?: HTTP\/[\d.]{1,3})?|ERROR|awaiting response\.\.\.|HTTP Error) (?<status>[45]\d\d)\b/,
    examples: [
      'curl: (22) The requested URL returned error: 503',
      'wget: server returned error: HTTP/1.1 404 Not Found',
      '2026-01-15 12:00:01 ERROR 401: Unauthorized.',
    ],
  },
  {
    means: 'unhealthy',
    in: ['probe'],
    pattern: /^Sealed {1,40}true/m,
    examples: ['Sealed             true'],
  },
];

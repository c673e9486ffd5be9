import type { SampleResult } from '../../../model/probe/probe-test';
import type { PodReply } from '../../source';

/** The start of the API server's message when the pod did not respond. */
const NO_ANSWER = /^error trying to reach service: /;

/** The first match counts. Those that quote what the server sent come first, since it may have sent anything. */
const RESULTS: [RegExp, SampleResult][] = [
  [/malformed HTTP response "\\x1[56]\\x03/, 'tls'],
  // The second is Go's error for a server that speaks before it is asked.
  [/malformed (HTTP|MIME)|readLoopPeekFailLocked: (%!w\()?<nil>/, 'not-http'],
  // A tunnel between the API server and the nodes fails in the same words as a pod.
  [/\b(dial|dialing|CONNECT|proxyconnect)\b/, 'unreachable'],
  // This timer starts only once the connection is open, which the kernel does even for a frozen process.
  [/TLS handshake timeout/, 'silent'],
  [/tls: |HTTP response to HTTPS/, 'tls'],
  [/EOF|connection reset|broken pipe|server closed/, 'reset'],
];

/** What became of a request to `port`. Null unless the message is the API server's own report of a failed one. */
export function readProxyError(message: string, port: number): Pick<PodReply, 'result' | 'reached'> | null {
  if (!NO_ANSWER.test(message)) return null;
  const refused = new RegExp(`:${port}: (\\w+: )?connection refused`).test(message);
  const result = refused ? 'refused' : (RESULTS.find(([pattern]) => pattern.test(message))?.[1] ?? 'unreachable');
  return { result, reached: result !== 'unreachable' };
}

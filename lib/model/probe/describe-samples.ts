import { formatLatency, formatSpread } from '../text/format';
import type { SampleResult, TestSample } from './probe-test';

const RESULT_LABELS: Record<Exclude<SampleResult, 'answered' | 'exited' | 'grpc-status'>, string> = {
  open: 'port open',
  'cannot-run': 'the command could not start',
  'not-grpc': 'a response that is not gRPC',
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

/** Of the results whose time means something. */
const TIME_LEADS: Partial<Record<SampleResult, string>> = {
  answered: ' in',
  exited: ' in',
  'grpc-status': ' in',
  silent: ' in',
  interrupted: ', after',
};

function describeResult({ result, status, exitCode, grpcStatus }: TestSample): string {
  if (result === 'exited') return `exit code ${exitCode}`;
  if (result === 'grpc-status') return `${grpcStatus}`;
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
      const lead = alike[0] && TIME_LEADS[alike[0].result];
      return `${alike.length} × ${label}${lead ? `${lead} ${span}` : ''}`;
    })
    .join('; ');
}

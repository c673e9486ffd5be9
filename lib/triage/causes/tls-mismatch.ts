import type { CauseRule, Fault } from '../evidence';
import { neverPassed, passesElsewhere, provenElsewhere } from '../findings';
import { adoptTested, switchScheme } from '../remedies/repoint';

/** A TLS server hangs up on plain HTTP, or answers it with 400. */
function looksLikeTls({ kind, latest, settings }: Fault): boolean {
  return (
    settings.httpGet?.scheme !== 'HTTPS' &&
    !settings.tcpSocket &&
    !settings.grpc &&
    (kind === 'reset' || latest.signal.status === 400)
  );
}

export const tlsMismatch: CauseRule = (evidence) => {
  for (const fault of evidence.faults.filter(neverPassed)) {
    if (passesElsewhere(evidence, fault)) continue;
    const scheme = fault.settings.httpGet?.scheme || 'HTTP';
    const other = scheme === 'HTTP' ? 'HTTPS' : 'HTTP';
    const summary = `The ${fault.probe} probe speaks ${scheme} to a port that speaks ${other}.`;
    const onOther = ({ endpoint }: { endpoint: { scheme: string; port: number } }): boolean =>
      endpoint.scheme === other && endpoint.port === fault.port;

    const proven = provenElsewhere(evidence, fault);
    if (fault.settings.httpGet && proven && onOther(proven)) {
      return { cause: 'tls-mismatch', confidence: 'confirmed', summary, remedy: adoptTested(evidence, fault) };
    }
    if (
      fault.kind === 'tls' &&
      /HTTP response to HTTPS|does not look like a TLS|malformed HTTP response/.test(fault.latest.message)
    ) {
      const remedy = switchScheme(evidence, fault, `The server's own answer was in ${other}.`);
      return { cause: 'tls-mismatch', confidence: 'likely', alternatives: ['wrong-port'], summary, remedy };
    }
    if (fault.kind === 'tls') {
      const advice = 'The kubelet has no client certificate: serve the health check on a port that asks for none.';
      return {
        cause: 'tls-mismatch',
        confidence: 'likely',
        alternatives: ['auth-required'],
        summary: 'The TLS handshake fails.',
        advice,
      };
    }
    const disproved = evidence.tests?.some(
      (test) => onOther(test) && test.samples.some(({ result }) => result === 'tls'),
    );
    if (looksLikeTls(fault) && !disproved) {
      return {
        cause: 'tls-mismatch',
        confidence: 'possible',
        alternatives: fault.kind === 'reset' ? ['wrong-port', 'app-unhealthy'] : ['wrong-path', 'app-unhealthy'],
        summary: `The server ${fault.kind === 'reset' ? 'hangs up on' : 'answers 400 to'} every plain HTTP request, as one that expects TLS does.`,
        advice: 'Test the probe with HTTPS to be sure.',
        remedy: switchScheme(evidence, fault, 'A first step: HTTPS has not been tested on this port.'),
      };
    }
  }
  return null;
};

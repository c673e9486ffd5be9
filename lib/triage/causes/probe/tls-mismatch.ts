import { alwaysFailing, found, lineThat, portNames, provenElsewhere } from '../../facts/queries';
import { adoptTested, switchScheme } from '../../remedies/repoint';
import type { CauseMatcher } from '../cause';

const TLS_PORTS: (number | null)[] = [443, 6443, 8443, 9443];
const TLS_NAME = /https|tls|ssl|secure/;
const OTHER_SCHEME = /HTTP response to HTTPS|does not look like a TLS|malformed HTTP response/;

export const tlsMismatch: CauseMatcher = {
  id: 'tls-mismatch',
  blames: 'probe',
  curedBy: ['handler'],
  explains: ['host-rejected', 'auth-required', 'wrong-path'],
  match(facts) {
    // A TLS server hangs up on plain HTTP, or responds with 400 or 403.
    const failure = alwaysFailing(facts, 'tls', 'closed', 'bad-request', 'login');
    if (!failure) return null;
    const { probe, settings, port, response, latest } = failure.data;
    const scheme = settings.httpGet?.scheme || 'HTTP';
    const other = scheme === 'HTTP' ? 'HTTPS' : 'HTTP';
    const summary = `The ${probe} probe uses ${scheme}, but the port serves ${other}.`;
    const tried = facts.find('test', ({ endpoint }) => endpoint.scheme === other && endpoint.port === port);
    if (settings.httpGet && tried && tried === provenElsewhere(facts, failure.data))
      return { support: 'proof', for: [failure, tried], summary, remedy: adoptTested(facts, failure.data) };
    if (response.kind === 'tls') {
      if (!settings.exec && OTHER_SCHEME.test(latest.message))
        return {
          support: 'sign',
          for: [failure],
          summary,
          remedy: switchScheme(facts, failure.data, `The server responded with ${other}.`),
        };
      const advice = settings.exec
        ? "Correct the command's scheme or certificates."
        : 'The kubelet has no client certificate. Serve the health check on a port that does not require one.';
      return {
        support: 'sign',
        for: found(failure, lineThat(facts, 'tls', 'expects-tls')),
        summary: `The ${probe} probe's TLS handshake fails.`,
        advice,
      };
    }

    const disproved = tried?.data.samples.some(({ result }) => result === 'tls' || result === 'not-http');
    if (
      scheme === 'HTTPS' ||
      settings.tcpSocket ||
      settings.grpc ||
      settings.exec ||
      disproved ||
      response.status === 401
    )
      return null;
    const line = lineThat(facts, 'expects-tls');
    const named = TLS_PORTS.includes(port) || portNames(facts, failure.data).some((name) => TLS_NAME.test(name));
    const reasoning = line
      ? "The server's log says that it expects TLS."
      : named
        ? "The port's name or number suggests TLS."
        : 'This is a first attempt: HTTPS has not been tested on this port.';
    return {
      support: line || named ? 'sign' : 'fit',
      for: found(failure, line),
      usual: response.kind === 'closed',
      summary: `The server ${response.kind === 'closed' ? 'closes the connection on' : `returns HTTP ${response.status} for`} every plain HTTP request, which suggests that it expects TLS.`,
      experiment: 'Test the probe with HTTPS to confirm.',
      remedy: switchScheme(facts, failure.data, reasoning),
    };
  },
};

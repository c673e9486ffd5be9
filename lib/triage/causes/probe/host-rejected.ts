import { alwaysFailing, found, lineThat } from '../../facts/queries';
import { sendHost } from '../../remedies/headers';
import type { CauseMatcher } from '../cause';

export const hostRejected: CauseMatcher = {
  id: 'host-rejected',
  blames: 'probe',
  curedBy: ['handler'],
  explains: ['tls-mismatch', 'auth-required', 'wrong-path', 'app-unhealthy', 'slow-start'],
  match(facts) {
    const line = lineThat(facts, 'host-rejected');
    const failure = line
      ? alwaysFailing(facts, 'bad-request', 'login', 'no-such-path', 'negative')
      : alwaysFailing(facts, 'bad-request', 'login');
    const status = failure?.data.response.status;
    if (!failure || !status || (!line && status === 401)) return null;
    const { probe, settings, port } = failure.data;
    const notTls = facts.find(
      'test',
      ({ endpoint, samples }) =>
        endpoint.scheme === 'HTTPS' && endpoint.port === port && samples.some(({ result }) => result === 'tls'),
    );
    const plainHttp = settings.httpGet?.scheme !== 'HTTPS';
    const remedy = sendHost(facts, failure.data);
    return {
      support: line || (status !== 403 && (notTls || !plainHttp)) ? 'sign' : 'fit',
      for: found(failure, line, notTls),
      usual: status !== 403,
      summary: line
        ? `The app rejects the ${probe} probe's Host header, which is the pod's IP address unless the probe sets one.`
        : `The ${probe} probe returned HTTP ${status}. The app may be rejecting the pod's IP address in the Host header.`,
      experiment: 'Test the probe with HTTPS: a server that expects TLS can return the same status.',
      advice: remedy
        ? undefined
        : "Give the probe a Host header that the app accepts, or make the app accept the pod's IP address.",
      remedy,
    };
  },
};

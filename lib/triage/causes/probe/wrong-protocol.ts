import { HANDLER_LABELS } from '../../../model/probe/describe-probe';
import { handlerTypeOf } from '../../../model/probe/probe';
import { alwaysFailing, found, lineThat, portNames, testOf } from '../../facts/queries';
import { adoptSibling, adoptTested, switchToGrpc, weakenToTcp } from '../../remedies/repoint';
import type { CauseMatcher } from '../cause';

/** An HTTP/2 server opens with a SETTINGS frame: three bytes of length, and the type 4. */
const HTTP2_GREETING = /malformed HTTP response "\\x00\\x00(?:\\x[\da-f]{2}|\\?.)\\x04/;
/** SSH, SMTP, LDAP, SQL Server, MQTT, MySQL, NATS, PostgreSQL, AMQP, Redis, Cassandra, Kafka, memcached and MongoDB. */
const NOT_HTTP_PORTS: (number | null)[] = [
  22, 25, 389, 1433, 1883, 3306, 4222, 5432, 5672, 6379, 9042, 9092, 11211, 27017,
];
const NOT_HTTP_NAME =
  /^(?:tcp-)?(?:ssh|smtp|ldap|mssql|mqtt|mysql|mariadb|nats|postgres(?:ql)?|amqp|redis|cql|kafka|memcached?|mongo(?:db)?|thrift|dns)s?$/;

export const wrongProtocol: CauseMatcher = {
  id: 'wrong-protocol',
  blames: 'probe',
  curedBy: ['handler'],
  explains: [
    'tls-mismatch',
    'host-rejected',
    'wrong-path',
    'wrong-port',
    'slow-start',
    'timeout',
    'hang',
    'dependency',
  ],
  match(facts) {
    const failure = alwaysFailing(
      facts,
      'not-http',
      'closed',
      'bad-request',
      'refused',
      'timeout',
      'no-such-path',
      'error',
      'hidden',
    );
    const handler = failure && (handlerTypeOf(failure.data.settings) ?? 'httpGet');
    if (!failure || (handler !== 'httpGet' && handler !== 'grpc')) return null;
    const { probe, response, port, latest } = failure.data;
    const isHttp = handler === 'httpGet';
    const mismatch = (protocol: string): string =>
      `The ${probe} probe uses ${HANDLER_LABELS[handler]}, but the port ${protocol}.`;
    // To an HTTP probe a refusal is no more than that. A gRPC probe reads the same when its handshake fails.
    if (isHttp && response.kind === 'refused') return null;

    const sibling = facts.find(
      'pass',
      (pass) => pass.where === 'pod' && pass.port === port && pass.settings[isHttp ? 'grpc' : 'httpGet'],
    );
    const tested = testOf(facts, failure.data)?.data.samples.some(
      ({ result }) => result === 'not-http' || result === 'not-grpc',
    );
    const support = response.kind === 'not-http' || tested ? 'proof' : 'sign';
    if (sibling) {
      const remedy = adoptSibling(facts, failure.data, sibling.data.probe);
      return { support, for: [failure, sibling], summary: mismatch(`serves ${isHttp ? 'gRPC' : 'HTTP'}`), remedy };
    }
    const names = portNames(facts, failure.data);
    if (!isHttp) {
      const answered = facts.find(
        'test',
        ({ endpoint, samples }) => endpoint.port === port && samples.some(({ status }) => status),
      );
      if (support !== 'proof' && !answered && !names.some((name) => /^(?:http|web)(?!2)/.test(name))) return null;
      const experiment = 'Test an HTTP path on this port. If it passes, you can apply it in one click.';
      const strength = support === 'proof' || answered ? support : 'fit';
      return {
        support: strength,
        for: found(failure, answered, tested && testOf(facts, failure.data)),
        summary: mismatch(tested && !answered ? 'does not serve gRPC' : 'serves HTTP'),
        advice: experiment,
        remedy: adoptTested(facts, failure.data),
      };
    }

    const line = lineThat(facts, 'expects-http2');
    const rejected = response.kind !== 'timeout' && response.kind !== 'no-such-path' && response.kind !== 'hidden';
    if (
      line ||
      HTTP2_GREETING.test(latest.message) ||
      response.status === 415 ||
      (rejected && names.some((name) => name.includes('grpc')))
    )
      return {
        support,
        for: found(failure, line),
        summary: mismatch('serves only HTTP/2, which suggests gRPC'),
        remedy: switchToGrpc(facts, failure.data),
      };
    const foreign = NOT_HTTP_PORTS.includes(port) || names.some((name) => NOT_HTTP_NAME.test(name));
    const httpsHungUp = facts.find(
      'test',
      ({ endpoint, samples }) =>
        endpoint.scheme === 'HTTPS' && endpoint.port === port && samples.some(({ result }) => result === 'reset'),
    );
    const known = support === 'proof' || (foreign && !response.status) || (response.kind === 'closed' && httpsHungUp);
    if (!known && response.kind !== 'closed') return null;
    const advice = "Use an exec probe that runs the server's own client.";
    return {
      support: known ? support : 'fit',
      usual: failure.data.settings.httpGet?.scheme === 'HTTPS',
      for: [failure],
      summary: mismatch('does not serve HTTP'),
      advice,
      remedy: weakenToTcp(facts, failure.data),
    };
  },
};

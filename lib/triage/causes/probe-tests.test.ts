import { describe, expect, it } from 'vitest';
import { containerOf, looping, NOW, probeTest, REFUSED } from '@/fixtures/scenes';
import { viewerOf } from '../../model/api/people';
import { endpointOf, maskEndpoint } from '../../model/probe/test-endpoint';
import { assess, diagnose } from '../assess';

const EXEC = { exec: { command: ['mysqladmin', '-phunter2hunter2', 'ping'] } };
const EXEC_TIMEOUT = 'command timed out: "mysqladmin ping" timed out after 1s';
const GRPC = { grpc: { port: 8080 } };
const TCP = { tcpSocket: { port: 8080 } };
const PASS = { result: 'answered', status: 200 };

/** After one test of the liveness probe, with one sample. */
function assessTested(livenessProbe, pod, sample, fields = {}) {
  const test = {
    ...probeTest(200, 0),
    route: livenessProbe.exec ? 'exec' : 'portforward',
    endpoint: maskEndpoint(endpointOf(livenessProbe, [])),
    samples: [{ status: null, seconds: 0.1, ageSeconds: 5, ...sample }],
    ...fields,
  };
  return assess(containerOf({ app: { livenessProbe }, pods: [pod] }), { now: NOW, tests: [test] });
}

describe('a timeout', () => {
  it.each([
    ['exec-tests', EXEC, EXEC_TIMEOUT, { result: 'exited', exitCode: 0 }],
    ['portforward-tests', GRPC, 'timeout: health rpc did not complete within 1s', { grpcStatus: 'SERVING' }],
  ])('is sized from a measurement only for those with %s', (permission, probe, message, sample) => {
    const { observation, context } = assessTested(probe, looping(message), {
      result: 'grpc-status',
      seconds: 12,
      ...sample,
    });
    const verdictWith = (...permissions) =>
      diagnose(observation, context, viewerOf(observation.container.workload.ref.namespace, ['pods', ...permissions]))
        .verdict;
    expect(verdictWith(permission)).toMatchObject({
      confidence: 'confirmed',
      remedy: { probes: { liveness: { timeoutSeconds: 24 } } },
    });
    expect(verdictWith('tests')).toEqual(verdictWith());
    expect(verdictWith().remedy.probes.liveness.timeoutSeconds).toBe(3);
  });

  it('is not raised for a command that fails when it has more time', () => {
    const { verdict } = assessTested(EXEC, looping(EXEC_TIMEOUT), { result: 'exited', exitCode: 2, seconds: 3 });
    expect(verdict).toMatchObject({ cause: 'app-unhealthy', remedy: null });
  });

  it('of a TCP probe is not explained by an open port', () => {
    const pod = looping('dial tcp 192.0.2.1:8080: i/o timeout');
    const { cause, confidence, alternatives } = assessTested(TCP, pod, {}, { samples: [] }).verdict;
    expect(assessTested(TCP, pod, { result: 'open' }).verdict).toMatchObject({ cause, confidence, alternatives });
  });
});

describe("a pass on the pod's loopback, while the kubelet is refused,", () => {
  const HTTP = { httpGet: { path: '/healthz', port: 8080 } };

  it.each([
    [HTTP, PASS],
    [HTTP, { ...PASS, seconds: 3 }],
    [TCP, { result: 'open' }],
  ])('shows that the app listens on localhost', (probe, sample) => {
    const { verdict } = assessTested(probe, looping(REFUSED), sample);
    expect(verdict).toMatchObject({ cause: 'bound-to-localhost', confidence: 'likely', remedy: null });
    expect(verdict.evidence.join()).toContain("on the pod's loopback");
  });

  it('decides nothing if it came after the kubelet had given up', () => {
    const { verdict } = assessTested(HTTP, looping(REFUSED), { ...PASS, ageSeconds: 24 });
    expect(verdict.confidence).toBe('possible');
    expect([verdict.cause, ...verdict.alternatives]).toEqual(
      expect.arrayContaining(['bound-to-localhost', 'slow-start']),
    );
  });

  it('is no sign of localhost in a pod with an IPv6 address', () => {
    const pod = { ...looping(REFUSED), status: { podIP: '2001:db8::5' } };
    expect(assessTested(HTTP, pod, PASS).verdict.cause).toBe('ipv4-only');
  });
});

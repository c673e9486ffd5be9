import { describe, expect, it } from 'vitest';
import { container, HTTP_PROBE, pod } from '@/fixtures/manifests';
import { slimPod } from './pod';

const PATH = '/app-health/app/livez';
const app = container({
  livenessProbe: { httpGet: { path: PATH, port: 15020 }, timeoutSeconds: 2 },
  readinessProbe: { exec: { command: ['true'] } },
});
const agent = (value) => container({ name: 'istio-proxy', env: [{ name: 'ISTIO_KUBE_APP_PROBERS', value }] });
const originals = (handler) => JSON.stringify({ [PATH]: { ...handler, timeoutSeconds: 9 } });
const containersOf = (spec) => slimPod(pod('web-1', { spec })).spec.containers;

describe("Istio's rewritten probes", () => {
  it.each([
    [{ httpGet: { path: '/live', port: 8443, scheme: 'HTTPS', httpHeaders: [{ name: 'A', value: 'b' }] } }],
    [{ tcpSocket: { port: 5432 } }],
    [{ grpc: { port: 9000, service: 'cart' } }],
  ])("are read as %j, with the pod's own timings", (handler) => {
    const [seen, proxy] = containersOf({ containers: [app, agent(originals(handler))] });
    expect(seen.probes).toEqual({
      startup: null,
      liveness: { ...handler, timeoutSeconds: 2 },
      readiness: app.readinessProbe,
    });
    expect([seen.meshed, proxy.meshed]).toEqual([true, false]);
    expect(proxy.probes.liveness).toEqual(HTTP_PROBE);
  });

  it('are read from an agent that is a native sidecar', () => {
    const initContainers = [{ ...agent(originals(HTTP_PROBE)), restartPolicy: 'Always' }];
    expect(containersOf({ containers: [app], initContainers })[0].probes.liveness).toMatchObject(HTTP_PROBE);
  });

  it('take a null for an absent field', () => {
    const [seen] = containersOf({ containers: [app, agent(originals({ grpc: { port: 9000, service: null } }))] });
    expect(seen.probes.liveness).toEqual({ grpc: { port: 9000 }, timeoutSeconds: 2 });
  });

  it.each([undefined, '{', '{}', '[1]'])("never pass for the app's own when the originals are %j", (value) => {
    const [seen] = containersOf({ containers: [app, agent(value)] });
    expect([seen.meshed, seen.probes.liveness]).toEqual([true, { timeoutSeconds: 2 }]);
  });
});

import { describe, expect, it } from 'vitest';
import type { Measurement } from '../../lib/model/api/measurement';
import type { LatencySpan } from '../../lib/model/probe/evidence';
import { countResponses, responsesIn, slowResponseOf } from '../../lib/model/probe/responses';
import { onTestFinished } from '../../scripts/test-cleanup';
import { HTTP_PROBE } from '../support/manifests';
import { Probedeck } from '../support/probedeck';
import { eventually, idle, refusal, single, useNamespace, useProbedeck } from './fixtures';
import { lab } from './shared-lab';

const PROBE = { ...HTTP_PROBE, periodSeconds: 1, timeoutSeconds: 3, failureThreshold: 30 };
const SECRET = 'hunter2hunter2';

const namespace = useNamespace('latency', [
  single('steady', { env: { DELAY_MS: '600' }, readinessProbe: PROBE }),
  single('twins', { env: { DELAY_MS: '100' }, livenessProbe: PROBE, readinessProbe: PROBE }),
  single('command', { readinessProbe: { exec: { command: ['true', `--password=${SECRET}`] }, periodSeconds: 1 } }),
  single('tcp', { readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 } }),
  idle('idle'),
]);
const flags = ['--kubeconfig', lab.kubeconfig(), '-n', namespace.name];
const probedeck = useProbedeck(['-n', namespace.name]);

async function idOf(name: string): Promise<string> {
  return (await probedeck.container(namespace.name, name, { until: ({ pods }) => pods.ready || name === 'idle' })).id;
}

async function latencyOf(name: string, server = probedeck): Promise<LatencySpan[]> {
  return (await server.api(`containers/${await idOf(name)}/tuning`)).body.evidence.latency;
}

async function measurementOf(id: string): Promise<Measurement> {
  return (await probedeck.api('measurements')).body.measurements.find((each) => each.id === id);
}

describe.concurrent('latency', () => {
  it("is read from the kubelet, and no more than the kubelet's count after a restart", async () => {
    const server = await Probedeck.start([...flags, '--kubelet-metrics']);
    onTestFinished(() => server.stop());
    const passed = async () => countResponses(responsesIn(await latencyOf('steady', server)));
    await eventually(async () => expect(await passed()).toBeGreaterThan(2));
    await server.halt();
    await server.launch([...flags, '--kubelet-metrics']);
    const before = await passed();
    expect(before).toBeGreaterThan(2);
    await eventually(async () => expect(await passed()).toBeGreaterThan(before));

    const [spans, counted] = [await latencyOf('steady', server), await passed()];
    const metrics = await lab.kubectl(['get', '--raw', '/api/v1/nodes/lab-node/proxy/metrics/probes']);
    expect(counted).toBeLessThanOrEqual(Number(/seconds_count\{.*pod="steady-.*\} (\d+)/.exec(metrics)[1]));
    expect(slowResponseOf(spans)).toBeGreaterThanOrEqual(0.6);
    expect(slowResponseOf(spans)).toBeLessThan(3);
  });

  it('is measured once for each call, with the reason for each container that is skipped', async () => {
    const containerIds = [...(await Promise.all(['twins', 'command', 'tcp', 'idle'].map(idOf))), 'unknown'];
    const asked = await probedeck.api('measurements', { containerIds });
    expect(asked).toMatchObject(refusal(428, 'confirmation-required'));
    expect(asked.body.error.risks).toEqual([
      { code: 'command', message: expect.stringMatching(/command: true .*masked/) },
    ]);
    expect((await probedeck.api(`containers/${containerIds[1]}/tests`)).body.tests).toEqual([]);

    const click = () => probedeck.api('measurements', { containerIds, confirm: true });
    const [{ body }, again] = await Promise.all([click(), click()]);
    expect(again.body.id).toBe(body.id);
    await eventually(async () => expect((await measurementOf(body.id)).state).toBe('done'));
    const { containers } = await measurementOf(body.id);
    expect(JSON.stringify([asked, containers])).not.toContain(SECRET);
    expect(containers).toMatchObject([
      { state: 'done', reason: null, calls: [{ probes: ['liveness', 'readiness'], command: null, attempts: 20 }] },
      { state: 'done', reason: null, calls: [{ probes: ['readiness'], attempts: 20 }] },
      { state: 'skipped', reason: 'A test cannot time a TCP probe.' },
      { state: 'skipped', reason: 'This container has no pod to test.' },
      { state: 'skipped', reason: 'There is no container with this id.' },
    ]);

    const spans = await latencyOf('twins');
    expect(spans).toMatchObject([{ probe: 'liveness', origin: 'test', failed: 0 }]);
    expect(countResponses(responsesIn(spans))).toBe(20);
    expect(slowResponseOf(spans)).toBeGreaterThan(0.09);
    expect(spans[0].to - spans[0].from).toBeGreaterThan(19_000);
  });

  it('is measured until someone stops it, and what was timed is kept', async () => {
    const containerId = await idOf('steady');
    const { body } = await probedeck.api('measurements', { containerIds: [containerId] });
    await eventually(async () =>
      expect((await measurementOf(body.id)).containers[0].calls[0].attempts).toBeGreaterThan(0),
    );
    expect((await probedeck.api(`measurements/${body.id}/stop`, {})).body).toMatchObject({
      state: 'stopped',
      containers: [{ state: 'stopped' }],
    });
    await eventually(async () => expect(await latencyOf('steady')).toMatchObject([{ origin: 'test' }]));
    const { tests } = (await probedeck.api(`containers/${containerId}/tests`)).body;
    expect(tests).toMatchObject([{ state: 'failed', note: 'The measurement was stopped.' }]);
  });

  it('is not measured with --read-only', async () => {
    const server = await Probedeck.start([...flags, '--read-only']);
    onTestFinished(() => server.stop());
    const request = { containerIds: [await idOf('twins')], confirm: true };
    expect(await server.api('measurements', request)).toMatchObject(refusal(403, 'read-only'));
  });
});

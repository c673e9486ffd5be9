import { describe, expect, it, vi } from 'vitest';
import { latencyServer } from '@/fixtures/latency';
import { crashing, NOW, type Scene } from '@/fixtures/scenes';
import { onTestFinished } from '@/scripts/test-cleanup';
import { ProbeTester } from '../../measure/probe-tester';
import { kubeletReader } from '../../sources/metrics/kubelet';
import { recordTest } from '../latency/test-latency';
import { Notifier } from '../notifier';
import { MeasurementService } from './measurement-service';

const ADA = { name: 'ada', identity: null, canSee: () => true };
const withCommand = (name: string, word = 'true'): Scene => ({
  name,
  app: { livenessProbe: { exec: { command: [word] } } },
  pods: [{}],
});

/** With an API server that is 200 ms away, which the lab's cannot be. */
function setUp(scenes: Scene[], protection: string | null = null) {
  const server = latencyServer(
    kubeletReader(async () => ''),
    scenes,
  );
  const caller = {
    access: async () => ({ allowed: true }),
    expand: async (_replica, command) => command,
    call: vi.fn(async () => ({ result: 'answered', status: 200, seconds: 0.5, reached: true })),
    exec: vi.fn(async () => ({ result: 'exited', status: null, exitCode: 0, seconds: 0.5 })),
    roundTripSeconds: async () => 0.2,
  };
  const source = { now: () => NOW, clientFor: () => ({ caller }) };
  const tester = new ProbeTester({ source, readOnly: null, onUpdate() {} });
  tester.onEnd((ended) => recordTest(server.latency, server.index.find(ended.containerId), ended));
  const parts = { source, index: server.index, evidence: { tester }, notifier: new Notifier() };
  const service = new MeasurementService(parts, { readOnly: null, protected: protection });
  onTestFinished(() => service.stopAll());
  const start = (names: string[], confirm = true) =>
    service.start(ADA, { containerIds: names.map((name) => server.rowOf(name).container.id), confirm });
  return { ...server, caller, service, start };
}

describe('a measurement', () => {
  it("takes the way to the API server off a request's time, and not off a command's", async () => {
    const { start, service, caller, spans } = setUp([{ pods: [{}] }, withCommand('job')]);
    const { id } = await start(['web', 'job']);
    await vi.waitUntil(() => caller.call.mock.settledResults[0] && caller.exec.mock.settledResults[0]);
    await service.stop(ADA, id);
    await expect
      .poll(() => [...spans('web'), ...spans('job')])
      .toMatchObject([
        { origin: 'test', responses: [{ seconds: 0.3 }] },
        { origin: 'test', responses: [{ seconds: 0.5 }] },
      ]);
  });

  it('names a protected context before the commands', async () => {
    const { start, caller } = setUp([withCommand('job')], 'This is production.');
    await expect(start(['job'], false)).rejects.toMatchObject({
      code: 'confirmation-required',
      details: { risks: [{ code: 'protected', message: 'This is production.' }, { code: 'command' }] },
    });
    expect(caller.exec).not.toHaveBeenCalled();
  });

  it('tests four containers at once, and runs no command that changed while it waited', async () => {
    const others = ['a', 'b', 'c', 'd'];
    const { start, service, caller, show } = setUp([
      ...others.map((name) => ({ name, pods: [{}] })),
      withCommand('job'),
    ]);
    const first = await start(others);
    expect((await start(['a', 'job'])).containers).toMatchObject([{ state: 'skipped' }, { state: 'waiting' }]);
    show(withCommand('job', 'reboot'));
    await service.stop(ADA, first.id);
    await expect
      .poll(() => service.list(ADA).measurements[0].containers[1])
      .toMatchObject({ state: 'failed', reason: expect.stringContaining('has changed') });
    expect(caller.exec).not.toHaveBeenCalled();
  });

  it('leaves a container alone that is in other trouble', async () => {
    await expect(setUp([{ pods: [{}, crashing()] }]).start(['web'])).rejects.toThrow('See Triage');
  });
});

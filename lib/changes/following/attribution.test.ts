import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { crashing, httpStatus, looping, REFUSED, TIMEOUT } from '@/fixtures/scenes';
import { simulatedCluster } from '@/fixtures/simulated-cluster';
import { isInProgress } from '../../model/api/change';

const timeout = (timeoutSeconds) => ({ liveness: { timeoutSeconds } });
const statesOf = (cluster) => cluster.changes().map(({ state }) => state);
const OOM = { ...crashing(), ended: { at: 10, lived: 15, exitCode: 137, reason: 'OOMKilled' } };
const HANG = looping(TIMEOUT, { lived: 100, since: 2000 });
const LONG = 600;

describe('a container that goes quiet after a change', () => {
  it.each([
    ['a timeout', 'cured', looping(TIMEOUT), timeout(5)],
    ['a slow start', 'cured', looping(REFUSED), { startup: { ...HTTP_PROBE, failureThreshold: 30 } }],
    ['a wrong path', 'cured', looping(httpStatus(404)), { liveness: { httpGet: { path: '/up' } } }],
    ['a login', 'worked-around', looping(httpStatus(401)), { liveness: { httpGet: null, tcpSocket: { port: 8080 } } }],
    [
      'a timeout of another probe',
      'inconclusive',
      looping(TIMEOUT),
      { readiness: { ...HTTP_PROBE, timeoutSeconds: 5 } },
    ],
    ['a wrong path, by a timeout', 'inconclusive', looping(httpStatus(404)), timeout(5)],
    ['a crash', 'inconclusive', crashing(), timeout(5)],
    ['a crash, by removing the probe', 'inconclusive', crashing(), { liveness: null }],
    ['an OOM kill', 'inconclusive', OOM, timeout(5)],
    ['a hang', 'inconclusive', HANG, timeout(5)],
    [
      'a wrong path, by a command that cannot fail',
      'worked-around',
      looping(httpStatus(404)),
      { liveness: { httpGet: null, exec: { command: ['true'] } } },
    ],
    ['nothing', 'settled', {}, timeout(5)],
  ])('for %s is %s', async (_, state, pod, probes) => {
    const cluster = simulatedCluster(pod);
    await cluster.edit(probes);
    await cluster.pass(LONG);
    expect(statesOf(cluster)).toEqual([state]);
  });

  it('gives no credit where another rollout came in between, and the next change none either', async () => {
    const cluster = simulatedCluster(looping(TIMEOUT));
    await cluster.edit(timeout(2));
    cluster.showPod(looping(TIMEOUT));
    await cluster.pass(20);
    expect(statesOf(cluster)).toEqual(['not-cured']);
    cluster.editOutside({ env: [{ name: 'FIXED', value: 'yes' }] });
    await cluster.pass(LONG);
    await cluster.edit(timeout(9));
    await cluster.pass(LONG);
    expect(statesOf(cluster)).toEqual(['inconclusive', 'settled']);
  });

  it('does not hand the cause of a change that was not cured to the next', async () => {
    const cluster = simulatedCluster(crashing());
    await cluster.edit(timeout(2));
    cluster.showPod(crashing());
    await cluster.pass(20);
    cluster.editOutside({ env: [{ name: 'FIXED', value: 'yes' }] });
    await cluster.edit(timeout(9));
    await cluster.pass(LONG);
    expect(statesOf(cluster)).toEqual(['not-cured', 'settled']);
  });

  it('does not credit an edit of another probe with the cure before it', async () => {
    const cluster = simulatedCluster(looping(TIMEOUT));
    await cluster.edit(timeout(5));
    await cluster.edit({ readiness: { ...HTTP_PROBE, periodSeconds: 7 } });
    await cluster.pass(LONG);
    expect(statesOf(cluster)[1]).toBe('inconclusive');
  });

  it('credits the second of two edits of one probe, and the first is superseded', async () => {
    const cluster = simulatedCluster(looping(TIMEOUT));
    await cluster.edit(timeout(9));
    await cluster.edit(timeout(5));
    await cluster.pass(LONG);
    expect(statesOf(cluster)).toEqual(['superseded', 'cured']);
  });
});

describe('a relapse', () => {
  async function after(first, later, meanwhile = () => {}) {
    const cluster = simulatedCluster(first);
    await cluster.edit(timeout(5));
    await cluster.pass(LONG);
    meanwhile(cluster);
    cluster.showPod(later);
    await cluster.pass(20);
    return cluster;
  }

  it('takes "cured" back for good, across a restart', async () => {
    const cluster = await after(looping(TIMEOUT), HANG, (each) => each.restartServer());
    expect(cluster.changes()).toMatchObject([
      { state: 'not-cured', detail: expect.stringContaining('still restarting') },
    ]);
    cluster.showPod({ created: 0 });
    await cluster.pass(LONG);
    expect(statesOf(cluster)).toEqual(['inconclusive']);
  });

  it('takes it back after another rollout too, if the cause is the same and the probe still stands', async () => {
    const again = (settings) => after(looping(TIMEOUT), looping(TIMEOUT), (each) => each.editOutside(settings));
    expect(statesOf(await again({ image: 'web:2.0.0' }))).toEqual(['not-cured']);
    expect(statesOf(await again({ livenessProbe: { ...HTTP_PROBE, timeoutSeconds: 2 } }))).toEqual(['cured']);
  });

  it('settles what was inconclusive', async () => {
    expect(statesOf(await after(OOM, OOM))).toEqual(['not-cured']);
  });

  it('is not another kind of trouble, nor one that a later rollout brought', async () => {
    expect(statesOf(await after(looping(TIMEOUT), OOM))).toEqual(['cured']);
    expect(statesOf(await after(looping(TIMEOUT), HANG, (each) => each.editOutside({ image: 'web:2.0.0' })))).toEqual([
      'cured',
    ]);
  });
});

describe('every change', () => {
  const small = fc.integer({ min: 1, max: 4 });
  const probe = fc.record({ timeoutSeconds: small, periodSeconds: small }, { requiredKeys: [], noNullPrototype: true });
  const deed = (arbitrary, act) =>
    arbitrary.map((value) =>
      Object.assign((cluster) => act(cluster, value), { toString: () => `${act} ${JSON.stringify(value)}` }),
    );
  const anyDeed = fc.oneof(
    deed(probe, (cluster, liveness) => cluster.edit({ liveness })),
    deed(fc.option(probe), (cluster, fields) => cluster.edit({ readiness: fields && { ...HTTP_PROBE, ...fields } })),
    deed(fc.nat(5), (cluster, index) => cluster.changes()[index] && cluster.undo(cluster.changes()[index])),
    deed(probe, (cluster, fields) => cluster.editOutside({ livenessProbe: { ...HTTP_PROBE, ...fields } })),
    deed(small, (cluster, version) => cluster.editOutside({ image: `web:${version}.0.0` })),
    deed(fc.constantFrom(crashing(), looping(TIMEOUT), {}), (cluster, pod) => cluster.showPod(pod)),
    deed(fc.constantFrom(20, 100), (cluster, seconds) => cluster.pass(seconds)),
    deed(fc.constant(null), (cluster) => cluster.restartServer()),
  );

  it('ends, in any order of edits, undos, rollouts and restarts, and no crash is ever cured', () =>
    fc.assert(
      fc.asyncProperty(
        fc.constantFrom(crashing(), looping(TIMEOUT), {}),
        fc.array(anyDeed, { minLength: 3, maxLength: 9 }),
        async (pod, deeds) => {
          const cluster = simulatedCluster(pod);
          for (const act of deeds) await act(cluster);
          await cluster.pass(LONG);
          const changes = cluster.changes();
          expect(changes.filter(isInProgress)).toEqual([]);
          expect(changes.filter(({ state, steps }) => state === 'cured' && steps[0].causeBefore !== 'timeout')).toEqual(
            [],
          );
        },
      ),
      { seed: 13, numRuns: 120 },
    ));
});

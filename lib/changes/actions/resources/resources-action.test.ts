import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { crashing, looping, TIMEOUT } from '@/fixtures/scenes';
import { simulatedCluster } from '@/fixtures/simulated-cluster';
import { isProbedeckError } from '../../../model/api/errors';
import { MEBIBYTE } from '../../../model/kubernetes/quantity';

const memory = (quantity) => ({ limits: { memory: quantity } });
const killed = (lived, more = {}) => ({
  ...crashing(lived + 300),
  ended: { at: 10, lived, exitCode: 137, reason: 'OOMKilled' },
  ...more,
});
const starving = (pod, memoryAt?) => simulatedCluster(pod, { resources: memory('128Mi') }, memoryAt);
const statesOf = (cluster) => cluster.changes().map(({ state }) => state);

describe('a change of resources', () => {
  it.each([
    ['more memory after an OOM kill', 'cured', killed(5), memory('256Mi')],
    ['less memory after an OOM kill', 'inconclusive', killed(5), memory('100Mi')],
    ['no limit after an OOM kill', 'inconclusive', killed(5), memory(null)],
    ['more CPU after an OOM kill', 'inconclusive', killed(5), { requests: { cpu: '1' } }],
    ['more CPU after timeouts', 'cured', looping(TIMEOUT), { requests: { cpu: '1' } }],
    ['more memory after a crash', 'inconclusive', crashing(), memory('256Mi')],
    ['more memory for a healthy container', 'settled', {}, memory('256Mi')],
  ])('with %s is %s', async (_, state, pod, resources) => {
    const cluster = starving(pod);
    await cluster.resize(resources);
    await cluster.pass(600);
    expect(statesOf(cluster)).toEqual([state]);
  });

  it('is still watched when a leak fills the new limit, and then says that it was delayed', async () => {
    const cluster = starving(killed(240));
    await cluster.resize(memory('256Mi'));
    await cluster.pass(1500);
    expect(statesOf(cluster)).toEqual(['watching']);
    cluster.showPod(killed(1500));
    await cluster.pass(20);
    expect(cluster.changes()).toMatchObject([{ state: 'not-cured', detail: expect.stringContaining('only delayed') }]);
  });

  it.each([
    ['is not measured', undefined, 'cured', 'a slower leak would not show'],
    ['levels off', (seconds) => Math.min(150, 100 + seconds) * MEBIBYTE, 'cured', 'beyond about 150Mi'],
    ['grows slowly from 99% of the old limit', (seconds) => (127 + seconds / 100) * MEBIBYTE, 'inconclusive', 'leak'],
  ])('says so where memory use %s', async (_, memoryAt, state, words) => {
    const cluster = starving(killed(100), memoryAt);
    await cluster.resize(memory('256Mi'));
    await cluster.pass(7500);
    expect(cluster.changes()).toMatchObject([{ state, detail: expect.stringContaining(words) }]);
  });

  it('scales the period again for a second raise that comes before the first is judged', async () => {
    const cluster = starving(killed(240));
    await cluster.resize(memory('256Mi'));
    const { steps } = await cluster.resize(memory('1Gi'));
    expect(steps[0]).toMatchObject({
      causeBefore: 'oom',
      quietSeconds: expect.toSatisfy((seconds) => seconds > 70 * 240),
    });
  });

  it('loses "cured" to one OOM kill, however long after', async () => {
    const cluster = starving(killed(5));
    await cluster.resize(memory('256Mi'));
    await cluster.pass(600);
    cluster.showPod(killed(7200, { restarts: 1, started: 5, events: [] }));
    await cluster.pass(20);
    expect(cluster.changes()).toMatchObject([{ state: 'not-cured', detail: expect.stringContaining('only delayed') }]);
  });

  const optional = { requiredKeys: [], noNullPrototype: true };
  const resourcesOf = (...values) => {
    const list = fc.record({ cpu: fc.constantFrom(...values), memory: fc.constantFrom(...values) }, optional);
    return fc.record({ requests: list, limits: list }, optional);
  };

  it('is undone exactly, and so is its undo', () =>
    fc.assert(
      fc.asyncProperty(
        fc.option(resourcesOf('1', 2, '0.5'), { nil: undefined }),
        resourcesOf('500m', '2', '3', null),
        async (resources, edit) => {
          const cluster = simulatedCluster({}, resources && { resources: structuredClone(resources) });
          const change = await cluster.resize(edit).catch((error) => {
            expect(isProbedeckError(error, 'no-change')).toBe(true);
          });
          const changed = structuredClone(cluster.app());
          const undo = change && (await cluster.undo(change));
          expect(cluster.app().resources).toEqual(resources);
          if (undo) await cluster.undo(undo);
          expect(cluster.app()).toEqual(changed);
        },
      ),
      { seed: 15, numRuns: 60 },
    ));
});

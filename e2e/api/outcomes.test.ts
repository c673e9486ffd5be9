import { describe, expect, it, vi } from 'vitest';
import { HTTP_PROBE } from '../support/manifests';
import { single, useNamespace, useProbedeck } from './fixtures';

const namespace = useNamespace('outcomes', [
  single('crashes', { env: { CRASH_AFTER_MS: '2000' }, livenessProbe: { ...HTTP_PROBE, initialDelaySeconds: 10 } }),
  single('well', { livenessProbe: { ...HTTP_PROBE, initialDelaySeconds: 10 } }),
]);
const probedeck = useProbedeck(['-n', namespace.name]);

async function setTimeoutOf(containerId, timeoutSeconds) {
  const probes = { liveness: { timeoutSeconds } };
  return (await probedeck.api('changes', { containerId, probes, confirm: true })).body.id;
}

function untilState(id, state) {
  const check = async () => expect((await probedeck.api(`changes/${id}`)).body.state).toBe(state);
  return vi.waitFor(check, { timeout: 150_000, interval: 500 });
}

describe.concurrent('a change of the timeout', () => {
  it('takes no credit for a crash that someone else fixed', async () => {
    const { id } = await probedeck.container(namespace.name, 'crashes', {
      until: ({ verdict }) => verdict?.cause === 'crash',
    });
    const change = await setTimeoutOf(id, 5);
    await untilState(change, 'not-cured');
    await namespace.kubectl('set', 'env', 'deployment/crashes', 'CRASH_AFTER_MS-');
    await untilState(change, 'inconclusive');
  });

  it('is superseded by the next, which is followed to its end', async () => {
    const { id } = await probedeck.container(namespace.name, 'well', { until: ({ pods }) => pods.ready === 1 });
    const [first, second] = [await setTimeoutOf(id, 5), await setTimeoutOf(id, 6)];
    await untilState(first, 'superseded');
    await untilState(second, 'settled');
  });
});

import { describe, expect, it } from 'vitest';
import { eventually, probed, RAISE_TIMEOUT, refusal, useNamespace, useProbedeck } from './fixtures';

const ON_DELETE = { spec: { updateStrategy: { type: 'OnDelete' } } };
const namespace = useNamespace('stalls', [
  probed('Deployment', 'paused'),
  probed('StatefulSet', 'partitioned', { spec: { updateStrategy: { rollingUpdate: { partition: 1 } } } }),
  probed('StatefulSet', 'on-delete', ON_DELETE),
  probed('StatefulSet', 'budgeted', ON_DELETE),
  probed('Deployment', 'crowded', {
    podSpec: {
      affinity: {
        podAntiAffinity: {
          requiredDuringSchedulingIgnoredDuringExecution: [
            { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app: 'crowded' } } },
          ],
        },
      },
    },
  }),
  {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name: 'budgeted' },
    spec: { minAvailable: 1, selector: { matchLabels: { app: 'budgeted' } } },
  },
]);
const probedeck = useProbedeck(['-n', namespace.name]);

const read = async (id: string) => (await probedeck.api(`changes/${id}`)).body;

async function stall(name: string, first?: () => Promise<unknown>) {
  const { id: containerId } = await probedeck.container(namespace.name, name, {
    until: ({ pods }) => pods.ready === 1,
  });
  await first?.();
  const { body } = await probedeck.api('changes', { containerId, probes: RAISE_TIMEOUT, confirm: true });
  await eventually(async () => expect((await read(body.id)).state).toBe('stalled'));
  return read(body.id);
}

describe.concurrent('a stalled change', () => {
  it.each([
    ['paused', 'resume', () => namespace.kubectl('rollout', 'pause', 'deployment/paused')],
    ['partitioned', 'lower-partition', undefined],
    ['on-delete', 'delete-pod', undefined],
  ])('of %s is freed by a confirmed %s', async (name, action, first) => {
    const { id, unblock } = await stall(name, first);
    expect(unblock.action).toBe(action);
    const path = `changes/${id}/unblock`;
    expect((await probedeck.api(path)).body).toEqual({ allowed: true });
    expect(await probedeck.api(path, {})).toMatchObject(refusal(428, 'confirmation-required'));
    expect(await probedeck.api(path, { key: 'another-step', confirm: true })).toMatchObject(refusal(409, 'conflict'));

    const { body } = await probedeck.api(path, { key: unblock.key, confirm: true });
    expect(body.unblocked).toMatchObject([{ actor: 'admin', label: unblock.label }]);
    await eventually(async () => expect((await read(id)).state).toBe('watching'));
    expect(await probedeck.api(path, { confirm: true })).toMatchObject(refusal(409, 'conflict'));
  });

  it('does not take a serving pod from under its disruption budget', async () => {
    const { id } = await stall('budgeted');
    const { body } = await probedeck.api(`changes/${id}/unblock`, { confirm: true });
    expect(body.error.message).toContain('PodDisruptionBudget');
    expect((await namespace.read('pod/budgeted-0')).metadata.deletionTimestamp).toBeUndefined();
  });

  it('says that the new pod cannot be scheduled, and does not offer the serving one for it', async () => {
    expect(await stall('crowded')).toMatchObject({
      detail: expect.stringContaining('it cannot be scheduled on any node'),
      unblock: null,
    });
  });
});

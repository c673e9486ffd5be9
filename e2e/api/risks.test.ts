import { describe, expect, it } from 'vitest';
import { app, HTTP_PROBE } from '../support/manifests';
import { probed, RAISE_TIMEOUT, useNamespace, useProbedeck } from './fixtures';

const NEVER_READY = { exec: { command: ['false'] } };
const withApp = (fields) => ({ containers: [app({ livenessProbe: HTTP_PROBE, ...fields })] });

const namespace = useNamespace('risks', [
  probed('Deployment', 'recreate', { spec: { strategy: { type: 'Recreate' } } }),
  probed('StatefulSet', 'single'),
  probed('Deployment', 'floating', withApp({ image: 'lab.invalid/app:latest' })),
  probed('Deployment', 'paused'),
  probed('StatefulSet', 'on-delete', { spec: { updateStrategy: { type: 'OnDelete' } } }),
  probed('Deployment', 'plain'),
  probed('DaemonSet', 'agent'),
  probed('StatefulSet', 'unready', withApp({ readinessProbe: NEVER_READY })),
]);
const probedeck = useProbedeck(['-n', namespace.name]);

async function settled(kind, name) {
  await expect
    .poll(async () => {
      const { metadata, status } = await namespace.read(`${kind}/${name}`);
      const current = status.observedGeneration === metadata.generation && status.updatedReplicas === status.replicas;
      return current && status.readyReplicas;
    })
    .toBe(1);
  return probedeck.container(namespace.name, name, { until: ({ pods }) => pods.ready === 1 && !pods.outdated });
}

/** Sends a request, expects to be asked, and confirms. */
async function confirming(code, path, request) {
  expect(await probedeck.api(path, request)).toMatchObject({
    status: 428,
    body: { error: { code: 'confirmation-required', risks: [{ code }] } },
  });
  const confirmed = await probedeck.api(path, { ...request, confirm: true });
  expect(confirmed.status).toBe(200);
  return confirmed.body;
}

describe.concurrent('a change and its undo', () => {
  it.each([
    ['Deployment', 'recreate', 'downtime'],
    ['StatefulSet', 'single', 'downtime'],
    ['Deployment', 'floating', 'floating-tag'],
  ])('both ask first for %s %s, because of %s', async (kind, name, code) => {
    const { id } = await settled(kind, name);
    const made = await confirming(code, 'changes', { containerId: id, probes: RAISE_TIMEOUT });
    await settled(kind, name);
    expect(await confirming(code, `changes/${made.id}/undo`, {})).toMatchObject({ state: 'undone' });
  });

  it.each([
    ['Deployment', 'paused', { paused: true }],
    ['StatefulSet', 'on-delete', {}],
  ])('both ask first for %s %s, whose new image has not rolled out', async (kind, name, spec) => {
    const { id } = await settled(kind, name);
    const template = { spec: { containers: [{ name: 'app', image: 'lab.invalid/app:2' }] } };
    await namespace.patch(`${kind}/${name}`, { spec: { ...spec, template } });
    const made = await confirming('pending-changes', 'changes', { containerId: id, probes: RAISE_TIMEOUT });
    expect(made.risks[0].message).toContain('lab.invalid/app:2');
    await confirming('pending-changes', `changes/${made.id}/undo`, {});
  });

  it.each([
    ['plain', 1],
    ['agent', 1],
    ['unready', 0],
  ])('ask nothing for %s, with the undo straight after the change', async (name, ready) => {
    const { id } = await probedeck.container(namespace.name, name, {
      until: ({ pods }) => pods.total === 1 && pods.ready === ready,
    });
    const made = await probedeck.api('changes', { containerId: id, probes: RAISE_TIMEOUT });
    expect(made).toMatchObject({ status: 200, body: { risks: [] } });
    const undone = await probedeck.api(`changes/${made.body.id}/undo`, {});
    expect(undone).toMatchObject({ status: 200, body: { state: 'undone' } });
  });
});

import { describe, expect, it } from 'vitest';
import { onTestFinished } from '../../scripts/test-cleanup';
import { readerRole } from '../support/manifests';
import { idle, kubeconfigFlags, RAISE_TIMEOUT, refusal, startProbedeck, useNamespace } from './fixtures';
import { lab, tokenOf } from './shared-lab';

function withoutWatch([role, binding]) {
  return [{ ...role, rules: role.rules.map((rule) => ({ ...rule, verbs: ['get', 'list'] })) }, binding];
}

const ours = useNamespace('rights-ours', [
  idle('web'),
  ...readerRole('viewer'),
  ...readerRole('finder'),
  ...readerRole('no-events', ['events']),
  ...withoutWatch(readerRole('no-watch')),
]);
const shared = useNamespace('rights-shared', [idle('api'), ...readerRole('finder')]);
const theirs = useNamespace('rights-theirs', [idle('vault')]);

/** The lab has three tokens, so the other users are the admin acting as them. */
function startAs(name, flags = [], namespace?) {
  const user = name === 'viewer' ? { token: tokenOf(name) } : { token: tokenOf('admin'), as: name };
  return startProbedeck([...kubeconfigFlags({ user, namespace }), ...flags]);
}

async function viewOf(probedeck) {
  const { namespaces, source } = (await probedeck.api('status')).body;
  return { namespaces, state: source.state, gaps: source.gaps.map(({ message }) => message) };
}

describe('a user with rights in some namespaces', () => {
  it("sees the context's namespace, and is told that there may be more", async () => {
    expect(await viewOf(await startAs('viewer', [], ours.name))).toEqual({
      namespaces: [ours.name],
      state: 'live',
      gaps: [expect.stringMatching(/viewer may not read all namespaces.*rights-ours.*-n/)],
    });
  });

  it('sees those of -n that may be read, is told of the rest, and gains them with the right', async () => {
    const probedeck = await startAs('viewer', ['-n', ours.name, '-n', theirs.name]);
    expect(await viewOf(probedeck)).toMatchObject({
      namespaces: [ours.name],
      gaps: [expect.stringMatching(/viewer may not list anything in rights-theirs/)],
    });

    await theirs.apply(...readerRole('viewer'));
    await expect.poll(() => viewOf(probedeck)).toMatchObject({ namespaces: [ours.name, theirs.name], gaps: [] });
  });

  it('has them found, given the right to list namespaces', async () => {
    await lab.kubectl(['create', 'clusterrole', 'finder', '--verb=list', '--resource=namespaces']);
    await lab.kubectl(['create', 'clusterrolebinding', 'finder', '--clusterrole=finder', '--user=finder']);
    onTestFinished(() => lab.kubectl(['delete', 'clusterrole,clusterrolebinding', 'finder']));
    expect(await viewOf(await startAs('finder'))).toMatchObject({
      namespaces: [ours.name, shared.name],
      gaps: [expect.stringContaining('rights-ours and rights-shared')],
    });
  });
});

describe('a user who lacks a verb', () => {
  it('sees the containers without events, and is told that probe failures are missing', async () => {
    expect(await viewOf(await startAs('no-events', ['-n', ours.name]))).toEqual({
      namespaces: [ours.name],
      state: 'live',
      gaps: [expect.stringMatching(/may not list Events in rights-ours, so probe failures are missing/)],
    });
  });

  it('sees the containers without watch, and is told that they lag', async () => {
    const probedeck = await startAs('no-watch', ['-n', ours.name]);
    await expect
      .poll(() => viewOf(probedeck))
      .toEqual({ namespaces: [ours.name], state: 'live', gaps: [expect.stringMatching(/may not watch .*Pods/)] });
  });

  it('is given the reason without patch, and is refused a change', async () => {
    const probedeck = await startAs('viewer', ['-n', ours.name]);
    const { id } = await probedeck.container(ours.name, 'web');
    expect((await probedeck.api(`containers/${id}/access`)).body).toMatchObject({
      allowed: false,
      reason: expect.stringContaining('viewer may not patch deployments in rights-ours'),
    });
    const reply = await probedeck.api('changes', { containerId: id, probes: RAISE_TIMEOUT });
    expect(reply).toMatchObject(refusal(403, 'forbidden'));
    expect((await ours.read('deployment/web')).metadata.generation).toBe(1);
  });
});

import { afterEach, expect, it, vi } from 'vitest';
import { CLUSTER, storedChange } from '@/fixtures/changes';
import { containerOf } from '@/fixtures/scenes';
import { BatchStore } from '../../history/batch-store';
import { ChangeStore } from '../../history/change-store';
import { openScratchDatabase } from '../../history/database';
import { ProbedeckError } from '../../model/api/errors';
import { BatchRunner } from './runner';

afterEach(() => vi.useRealTimers());

function batchOf(name) {
  const target = { ...storedChange().steps[0].target, name };
  const edits = [{ workload: target, container: name, revision: 'r', probes: {} }];
  const item = {
    target,
    alsoReaches: [],
    edits,
    summary: '',
    risks: [],
    hasPods: false,
    ailments: [],
    skipped: null,
    excused: false,
    kept: null,
  };
  const rest = {
    title: '',
    detail: null,
    testRoutes: [],
    atOnce: 1,
    skipped: [],
    resumeActor: null,
    undoActor: null,
    identity: null,
    idempotency: null,
  };
  return { id: name, cluster: CLUSTER, actor: 'ada', createdAt: 0, state: 'running', items: [item], ...rest };
}

function runnerOn(database, submit, { hasSignIn = false } = {}) {
  return new BatchRunner({
    source: { context: null, identity: () => CLUSTER, status: () => ({ state: 'live' }), watches: () => true },
    path: { refusal: () => null, submit },
    lookup: { byName: (_, name) => ({ container: containerOf({ name, pods: [] }) }) },
    store: new ChangeStore(database),
    batches: new BatchStore(database),
    hasSignIn,
    onChange() {},
  });
}

it('says why a workload keeps failing, holds up no other batch for it, and gives it up in the end', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const database = openScratchDatabase();
  const batches = new BatchStore(database);
  for (const name of ['failing', 'refused']) batches.add(batchOf(name));
  const edit = vi.fn(async (_actor, { requests: [{ workload }] }) => {
    throw workload.name === 'failing'
      ? new ProbedeckError('unreachable', 'It failed.')
      : new ProbedeckError('forbidden', 'No.');
  });
  const runner = runnerOn(database, edit);

  await runner.run();
  await runner.run();
  expect(edit).toHaveBeenCalledTimes(2);
  expect(batches.get('failing')).toMatchObject({
    state: 'running',
    detail: 'Deployment failing will be tried again. It failed.',
  });
  expect(batches.get('refused')).toMatchObject({ state: 'done', items: [{ skipped: 'No.' }] });

  for (let round = 0; round < 5; round++) {
    vi.setSystemTime(Date.now() + 10_000);
    await runner.run();
  }
  expect(batches.get('failing')).toMatchObject({ state: 'done', items: [{ skipped: 'It failed.' }] });
});

it('sends a stored batch as the person who last resumed it, and only on a server with sign-in', async () => {
  const database = openScratchDatabase();
  const identity = { name: 'probedeck:bob', groups: ['probedeck:sre'] };
  new BatchStore(database).add({ ...batchOf('web'), resumeActor: identity.name, identity });
  const edit = vi.fn().mockRejectedValue(new ProbedeckError('forbidden', 'No.'));

  await runnerOn(database, edit).run();
  expect(edit).not.toHaveBeenCalled();
  await runnerOn(database, edit, { hasSignIn: true }).run();
  expect(edit.mock.calls).toMatchObject([[{ name: identity.name, identity }, {}, {}]]);
});

it('leaves a batch to the context that it was begun in', () => {
  const batches = new BatchStore(openScratchDatabase());
  for (const context of ['admin', 'viewer', null]) batches.add({ ...batchOf(context ?? 'files'), context });
  const runner = new BatchRunner({ source: { identity: () => CLUSTER, context: 'viewer' }, batches });
  expect(runner.active()).toEqual(['viewer']);
});

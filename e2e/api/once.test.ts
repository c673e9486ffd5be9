import { describe, expect, it, vi } from 'vitest';
import { openDatabase } from '../../lib/history/database';
import { containerId } from '../../lib/inventory/identity';
import { loadConfig } from '../../lib/config/config';
import { Engine } from '../../lib/engine/engine';
import { openSource } from '../../lib/engine/open-source';
import { tempTree } from '../../scripts/temp-tree';
import { onTestFinished } from '../../scripts/test-cleanup';
import { eventually, idle, kubeconfigFlags, RAISE_TIMEOUT, useNamespace } from './fixtures';
import { anEvent, dryRunOf, patchOf, startGate, type Held } from './gate';

// Each server here is a Engine in this process, with its own connections to the cluster and to the database.

const LOSSES: Record<string, (request: Held) => void> = {
  cut: (request) => request.cut(),
  'bad-gateway': (request) => request.answer(502, '<html>Bad Gateway</html>'),
  'gateway-timeout': (request) => request.answer(504),
};
const NAMES = ['late', 'never', 'shed', 'clicked', 'contested', 'overtaken', 'stopped', 'batched'];
const namespace = useNamespace(
  'once',
  [...Object.keys(LOSSES), ...NAMES].map((name) => idle(name)),
);

const [ADA, BOB] = ['ada', 'bob'].map((name) => ({ name, identity: null, canSee: () => true }));

async function startServer(gate, folder = tempTree(), namespaces = [namespace.name]) {
  const config = await loadConfig(undefined, { XDG_CONFIG_HOME: '/nonexistent' });
  const [, kubeconfig] = kubeconfigFlags({ cluster: gate.cluster });
  const source = await openSource({ kubeconfig, namespaces, files: [] }, config);
  const database = openDatabase(folder);
  const engine = new Engine({
    source,
    config,
    database,
    metrics: null,
    readOnly: false,
    label: null,
    onError: () => {},
  });
  engine.start();
  onTestFinished(() => engine.stop());
  await vi.waitUntil(() => source.status().synced, { timeout: 90_000, interval: 20 });

  const idOf = (name) =>
    containerId(
      source.key,
      { apiVersion: 'apps/v1', kind: 'Deployment', namespace: namespace.name, name, uid: '' },
      'app',
    );
  return {
    engine,
    idOf,
    change: (name, rest = {}, actor = ADA) =>
      engine.changes.submit(actor, { containerId: idOf(name), probes: RAISE_TIMEOUT, ...rest }),
    batch: (name, rest = {}) =>
      engine.batches.submit(ADA, {
        containerIds: [idOf(name)],
        action: { type: 'set', probes: RAISE_TIMEOUT },
        atOnce: 1,
        ...rest,
      }),
    /** Newest first. */
    stepsOf: (name) =>
      engine.changes.list(ADA, { containerId: idOf(name), limit: 10 }).changes.map(({ steps }) => steps[0].state),
    skip: (seconds) => vi.spyOn(source, 'now').mockImplementation(() => Date.now() + seconds * 1000),
  };
}

async function startTwo() {
  const [gate, folder] = [await startGate(), tempTree()];
  return { gate, one: await startServer(gate, folder), other: await startServer(gate, folder) };
}

const failureOf = (attempt) =>
  attempt.then(
    () => null,
    (error) => error,
  );

describe('a patch whose answer is lost', () => {
  async function lose(name, loss) {
    const gate = await startGate();
    const server = await startServer(gate);
    const again = () => server.change(name, { idempotencyKey: 'key' });
    const [holding, failing] = [gate.hold(patchOf(name)), failureOf(again())];
    const request = await holding;
    await loss(request);
    return { gate, server, again, request, failure: await failing };
  }

  it.each(Object.entries(LOSSES))('to a %s is read back, and not sent again with its key', async (name, loss) => {
    const { gate, server, again, failure } = await lose(name, async (request) => {
      await request.deliver();
      loss(request);
    });
    expect(failure).toMatchObject({ code: 'unreachable', message: expect.stringContaining('may have been applied') });
    const change = await again();
    expect(server.stepsOf(name)).toEqual(['applied']);
    expect(gate.count(patchOf(name))).toBe(1);
    await eventually(async () => expect(gate.count(anEvent)).toBe(1));
    expect(await server.engine.changes.undo(ADA, change.id, {})).toMatchObject({ state: 'undone' });
  });

  it('holds up every other to that probe while it may still arrive, and gets the credit when it does', async () => {
    const { gate, server, again, request } = await lose('late', LOSSES['gateway-timeout']);
    server.skip(10);
    const inDoubt = { code: 'unreachable', message: expect.stringMatching(/may still be applied.*Try again in \d+ s/) };
    await expect(again()).rejects.toMatchObject(inDoubt);
    await expect(server.change('late', {}, BOB)).rejects.toMatchObject(inDoubt);

    await request.deliver();
    await expect(server.change('late', {}, BOB)).rejects.toMatchObject({ code: 'no-change' });
    expect(await again()).toMatchObject({ actor: 'ada' });
    expect(server.stepsOf('late')).toEqual(['applied']);
    expect(gate.count(patchOf('late'))).toBe(1);
  });

  it('has failed once it can no longer arrive, and its key then sends it afresh', async () => {
    const { server, again } = await lose('never', LOSSES.cut);
    server.skip(76);
    await again();
    expect(server.stepsOf('never')).toEqual(['applied', 'failed']);
  });

  it('holds up nothing if the API server turned it away unread', async () => {
    const { server, again, failure } = await lose('shed', (request) => request.answer(429));
    expect(failure).toMatchObject({ code: 'too-many' });
    await again();
    expect(server.stepsOf('shed')).toEqual(['applied', 'failed']);
  });
});

describe('two servers on one data folder', () => {
  /** Both have read the probe, and had their dry runs accepted, before either goes on. */
  async function race(gate, name, begin) {
    const holding = Promise.all([gate.hold(dryRunOf(name)), gate.hold(dryRunOf(name))]);
    const results = Promise.allSettled(begin());
    const answers = await Promise.all((await holding).map((request) => request.deliver()));
    for (const answer of answers) answer();
    return (await results).map((result) => (result.status === 'fulfilled' ? result.value.id : result.reason.code));
  }

  it('make one change of a double click, one of two people on one probe, and one batch of two', async () => {
    const { gate, one, other } = await startTwo();
    const clicks = await race(gate, 'clicked', () =>
      [one, other].map(({ change }) => change('clicked', { idempotencyKey: 'key' })),
    );
    expect(clicks).toEqual([one.engine.changes.list(ADA, { limit: 1 }).changes[0].id, clicks[0]]);

    const baseRevision = one.engine.containers.get(ADA, one.idOf('contested')).revision;
    const edits = await race(gate, 'contested', () => [
      one.change('contested', { baseRevision }),
      other.change('contested', { baseRevision, probes: { liveness: { periodSeconds: 7 } } }, BOB),
    ]);
    expect(edits.filter((result) => result === 'conflict')).toHaveLength(1);

    const batches = await race(gate, 'batched', () =>
      [one, other].map(({ batch }) => batch('batched', { idempotencyKey: 'key' })),
    );
    expect(batches).toEqual([one.engine.batches.list(ADA, { limit: 9 }).batches[0].id, batches[0]]);
    await Promise.all([one, other].map(({ engine }) => engine.batches.runner.run()));

    for (const name of ['clicked', 'contested', 'batched']) {
      expect([name, one.stepsOf(name), gate.count(patchOf(name))]).toEqual([name, ['applied'], 1]);
    }
    await eventually(async () => expect(gate.count(anEvent)).toBe(3));
  });

  it('never bring back a change that the other has undone', async () => {
    const { gate, one, other } = await startTwo();
    const [holding, making] = [gate.hold(patchOf('overtaken')), one.change('overtaken')];
    const answer = await (await holding).deliver();
    const [{ id }] = other.engine.changes.list(BOB, { limit: 1 }).changes;
    await other.engine.changes.undo(BOB, id, {});
    answer();
    expect(await making).toMatchObject({ state: 'undone' });
    expect(one.engine.changes.get(ADA, id)).toMatchObject({ state: 'undone', detail: 'Undone by bob.' });
  });

  it('send nothing of a batch that the other has stopped, and leave one alone whose workloads they do not watch', async () => {
    const [gate, folder] = [await startGate(), tempTree()];
    const [one, elsewhere] = [await startServer(gate, folder), await startServer(gate, folder, ['default'])];
    const { id } = await one.batch('stopped');
    const holding = gate.hold(dryRunOf('stopped'));
    await elsewhere.engine.batches.runner.run();
    expect(one.engine.batches.get(ADA, id)).toMatchObject({ state: 'running', items: [{ state: 'waiting' }] });

    const running = one.engine.batches.runner.run();
    const dryRun = await holding;
    await elsewhere.engine.batches.stop(BOB, id);
    await dryRun.pass();
    await running;
    expect(one.engine.batches.get(ADA, id)).toMatchObject({ state: 'stopped', items: [{ state: 'waiting' }] });
    expect(gate.count(patchOf('stopped'))).toBe(0);
  });
});

import { describe, expect, it } from 'vitest';
import { runProgram } from '../../lab/run-program';
import { HTTP_PROBE } from '../support/manifests';
import {
  eventually,
  idle,
  kubeconfigFlags,
  probed,
  RAISE_TIMEOUT,
  refusal,
  startProbedeck,
  useNamespace,
} from './fixtures';
import { anEvent, dryRunOf, patchOf, startGate } from './gate';

const [OLD, NEW] = [HTTP_PROBE.timeoutSeconds, RAISE_TIMEOUT.liveness.timeoutSeconds];

/** Where the server is when it is killed, and the state that its write has in the end. */
const STEPS = {
  // First, while no other Event is due.
  unannounced: { at: () => anEvent, step: 'applied' },
  trying: { at: dryRunOf, step: undefined },
  unanswered: { at: patchOf, step: 'applied' },
  unsent: { at: patchOf, step: 'failed' },
};
const NAMES = Object.keys(STEPS).flatMap((step) => ['change', 'undo', 'item', 'next'].map((way) => `${step}-${way}`));
const FOLLOWED = ['followed-change', 'followed-undo'];

const namespace = useNamespace('crashes', [
  ...[...NAMES, 'full-change', 'full-undo'].map((name) => idle(name)),
  // Their pods never start, so their changes are followed for as long as the test lasts.
  ...FOLLOWED.map((name) => probed('Deployment', name, { podSpec: { nodeSelector: { no: 'node' } } })),
]);

async function timeouts() {
  const { items } = await namespace.read('deployments');
  return Object.fromEntries(
    items.map(({ metadata, spec }) => [metadata.name, spec.template.spec.containers[0].livenessProbe.timeoutSeconds]),
  );
}

async function start() {
  const gate = await startGate();
  const flags = [...kubeconfigFlags({ cluster: gate.cluster }), '-n', namespace.name];
  const server = await startProbedeck(flags);
  const idOf = async (name) => (await server.container(namespace.name, name)).id;
  const change = async (name) =>
    server.api('changes', { containerId: await idOf(name), probes: RAISE_TIMEOUT, confirm: true });
  const undo = ({ id }) => server.api(`changes/${id}/undo`, { confirm: true });
  /** Newest first. */
  const recordsOf = async (name) => (await server.api(`changes?containerId=${await idOf(name)}`)).body.changes;
  return { gate, flags, server, idOf, change, undo, recordsOf };
}

describe('a server that is killed', () => {
  it('at any step of a change, an undo or a batch leaves a record that agrees with the cluster, and can be undone', async () => {
    const { gate, flags, server, idOf, change, undo, recordsOf } = await start();
    await change('followed-change');
    await undo((await change('followed-undo')).body);
    const batches = [];
    for (const [name, { at }] of Object.entries(STEPS)) {
      const made = await change(`${name}-undo`);
      const containerIds = [await idOf(`${name}-item`), await idOf(`${name}-next`)];
      const batch = { containerIds, action: { type: 'set', probes: RAISE_TIMEOUT }, atOnce: 1, confirm: true };
      const holdAt = async (way, begin = () => Promise.resolve<unknown>(null)) => {
        const holding = gate.hold(at(`${name}-${way}`));
        begin().catch(() => {});
        const request = await holding;
        if (name === 'unanswered') await request.deliver();
      };
      await holdAt('change', () => change(`${name}-change`));
      await holdAt('undo', () => undo(made.body));
      // The first dry run of an item is its preview's.
      const preview = gate.hold(dryRunOf(`${name}-item`));
      const submitting = server.api('batches', batch);
      const previewing = await preview;
      const holding = holdAt('item');
      await previewing.pass();
      batches.push((await submitting).body.id);
      await holding;

      await server.halt('SIGKILL');
      // Past the time in which a patch may still arrive.
      if (name === 'unsent') gate.clock.aheadMs = 120_000;
      await server.launch(flags);
    }

    const statesOfBatches = async () => (await server.api('batches')).body.batches.map(({ state }) => state);
    await eventually(async () => expect(await statesOfBatches()).toEqual(batches.map(() => 'done')));
    const live = await timeouts();
    for (const [name, { step }] of Object.entries(STEPS)) {
      const fateOf = async (way) => ({
        steps: (await recordsOf(`${name}-${way}`)).map(({ steps, undoneBy }) => (undoneBy ? 'undone' : steps[0].state)),
        patches: gate.count(patchOf(`${name}-${way}`)),
        timeout: live[`${name}-${way}`],
      });
      const [applied, sent] = [step === 'applied', step ? [step] : []];
      await eventually(async () =>
        expect({
          name,
          change: await fateOf('change'),
          undo: await fateOf('undo'),
          item: await fateOf('item'),
          next: await fateOf('next'),
        }).toEqual({
          name,
          change: { steps: sent, patches: sent.length, timeout: applied ? NEW : OLD },
          undo: {
            steps: [...sent, applied ? 'undone' : 'applied'],
            patches: 1 + sent.length,
            timeout: applied ? OLD : NEW,
          },
          // An item that was not recorded yet has its turn after the restart.
          item: { steps: [step ?? 'applied'], patches: 1, timeout: step === 'failed' ? OLD : NEW },
          next: { steps: ['applied'], patches: 1, timeout: NEW },
        }),
      );
    }
    const underWay = { state: expect.stringMatching(/rolling-out|stalled/) };
    expect(await recordsOf('followed-change')).toMatchObject([underWay]);
    expect(await recordsOf('followed-undo')).toMatchObject([underWay, { state: 'undone' }]);

    for (const id of batches) await server.api(`batches/${id}/undo`, { confirm: true });
    for (const made of (await server.api('changes?limit=100')).body.changes) {
      if (made.batch || made.undoes || made.state === 'failed') continue;
      expect(await undo(made)).toMatchObject({ status: 200, body: { state: 'undone' } });
    }
    await eventually(async () => expect(await statesOfBatches()).toEqual(batches.map(() => 'undone')));
    expect(new Set(Object.values(await timeouts()))).toEqual(new Set([OLD]));
  });
});

describe('a disk that fills up', () => {
  it('hides no patch that was applied, allows no other, and is caught up with when there is room', async () => {
    const { gate, server, change, undo, recordsOf } = await start();
    const limitFiles = (bytes) => runProgram('prlimit', ['--pid', String(server.pid), `--fsize=${bytes}:`]);
    const made = await change('full-undo');
    const patches = Promise.all([gate.hold(patchOf('full-change')), gate.hold(patchOf('full-undo'))]);
    const replies = Promise.all([change('full-change'), undo(made.body)]);
    const held = await patches;
    await limitFiles(0);
    for (const { pass } of held) await pass();

    const warnings = [expect.stringMatching(/^It was applied, but that could not be recorded/)];
    expect(await replies).toMatchObject([
      { status: 200, body: { steps: [{ state: 'applied' }], warnings } },
      { status: 200, body: { state: 'undone', warnings } },
    ]);
    expect(await change('unsent-next')).toMatchObject(refusal(500, 'storage'));
    expect(gate.count(patchOf('unsent-next'))).toBe(0);
    expect((await change('full-change')).body.error.message).toMatch(/full-change was applied, but/);
    const problem = expect.stringMatching(/no disk space for .*probedeck\.sqlite\. Free some space/);
    expect((await server.api('status')).body).toMatchObject({ readOnly: problem, storage: { problem } });
    expect(await recordsOf('full-change')).toHaveLength(1);

    await limitFiles('unlimited');
    await eventually(async () => expect((await server.api('status')).body.readOnly).toBeNull());
    expect((await undo((await replies)[0].body)).body).toMatchObject({ state: 'undone', warnings: [] });
    expect((await undo(made.body)).body).toMatchObject({ state: 'undone', warnings: [] });
    expect(gate.count(patchOf('full-undo'))).toBe(2);
    expect(await timeouts()).toMatchObject({ 'full-change': OLD, 'full-undo': OLD });
  });
});

import { describe, expect, it } from 'vitest';
import { eventually, probed, useNamespace, useProbedeck } from './fixtures';
import { ON_SIMULATED_NODES, useSimulatedNodes } from './simulated-nodes';

const onEveryNode = (...names) => names.map((name) => probed('DaemonSet', name, { podSpec: ON_SIMULATED_NODES }));

const runKubelets = useSimulatedNodes(['node-a', 'node-b']);
const failing = useNamespace('nodes-failing', onEveryNode('logs', 'metrics', 'proxy'));
const paced = useNamespace('nodes-paced', onEveryNode('first', 'second'));
const probedeck = useProbedeck();

/** Pods fare as `healthOf` says, until the assertions hold. */
function whilePods(namespace, healthOf, check) {
  return eventually(async () => {
    await runKubelets(namespace.name, healthOf);
    return check();
  });
}

async function containersIn(namespace) {
  return (await probedeck.api(`containers?namespace=${namespace.name}`)).body.containers;
}

function untilReady(namespace, workloads) {
  return whilePods(
    namespace,
    () => 'ready',
    async () => expect((await containersIn(namespace)).map(({ pods }) => pods.ready)).toEqual(Array(workloads).fill(2)),
  );
}

describe('across two nodes', () => {
  it('failures on one have it as their root, and the same failures on both do not', async () => {
    const triage = async () => (await probedeck.api(`triage?namespace=${failing.name}`)).body;
    await untilReady(failing, 3);

    await whilePods(
      failing,
      ({ spec }) => (spec.nodeName === 'node-b' ? 'timing-out' : 'ready'),
      async () =>
        expect((await triage()).incidents).toMatchObject([
          {
            root: { kind: 'Node', name: 'node-b' },
            containers: Array(3).fill({ pods: { ready: 1 }, verdict: { cause: 'node-pressure', actions: [] } }),
          },
        ]),
    );

    await whilePods(
      failing,
      () => 'timing-out',
      async () => {
        expect(await containersIn(failing)).toMatchObject(
          Array(3).fill({ pods: { ready: 0 }, verdict: { cause: 'hang' } }),
        );
        expect((await triage()).incidents.filter(({ root }) => root)).toEqual([]);
      },
    );
  });

  it('a batch waits for the rollout on both, and halts when the pod on the second fails', async () => {
    await untilReady(paced, 2);
    const containerIds = (await containersIn(paced)).map(({ id }) => id);
    const action = { type: 'set', probes: { liveness: { timeoutSeconds: 2 } } };
    const { id } = (await probedeck.api('batches', { containerIds, action, atOnce: 2 })).body;
    const batch = async () => (await probedeck.api(`batches/${id}`)).body;

    // The controller picks the node that goes first.
    let firstNode;
    const onSecondNode =
      (health) =>
      ({ spec: { nodeName, containers } }) =>
        containers[0].livenessProbe.timeoutSeconds !== 2 || nodeName === (firstNode ??= nodeName) ? 'ready' : health;
    const untilBatch = (health, wanted) =>
      whilePods(paced, onSecondNode(health), async () => expect(await batch()).toMatchObject(wanted));
    const waiting = { state: 'waiting' };

    const halfway = { state: 'rolling-out', detail: expect.stringContaining('1 of 2 pods ready') };
    await untilBatch('starting', { state: 'running', items: [halfway, waiting] });
    await untilBatch('ready', { state: 'running', items: [{ state: 'watching' }, waiting] });
    await untilBatch('timing-out', {
      state: 'halted',
      detail: expect.stringMatching(/^DaemonSet first in nodes-paced got worse\./),
      items: [{ state: 'not-cured' }, waiting],
    });
    expect((await paced.read('daemonsets')).items.map(({ metadata }) => metadata.generation)).toEqual([2, 1]);
  });
});

// Nodes with no kubelet. The lab's controllers and scheduler put pods on them, and a test says how each pod fares.
import { afterAll, beforeAll } from 'vitest';
import { connectToLab, type Send } from '../../lab/fleet/lab-api';
import { read } from '../support/manifests';
import { lab } from './shared-lab';

const SIMULATED = 'lab.invalid/simulated';

/** The part of a pod's spec that puts it on these nodes, where no other pod goes. */
export const ON_SIMULATED_NODES = { nodeSelector: { [SIMULATED]: 'true' }, tolerations: [{ operator: 'Exists' }] };

export interface Pod {
  metadata: { name: string; namespace: string; uid: string; labels: { app: string }; deletionTimestamp?: string };
  spec: { nodeName?: string; containers: [{ name: string; image: string; livenessProbe: { timeoutSeconds: number } }] };
  status: { message?: string };
}

/** A "ready" pod has run for an hour. One that is "timing-out" was just killed by its liveness probe, for the third time. */
export type Health = 'starting' | 'ready' | 'timing-out';

function ago(seconds: number): string {
  return new Date(Date.now() - seconds * 1000).toISOString();
}

function statusOf({ spec }: Pod, health: Health): object {
  const [{ name, image }] = spec.containers;
  const ready = health === 'ready';
  const terminated = { exitCode: 143, reason: 'Error', startedAt: ago(20), finishedAt: ago(0) };
  const states = {
    starting: { state: { waiting: { reason: 'ContainerCreating' } } },
    ready: { state: { running: { startedAt: ago(3600) } } },
    'timing-out': { state: { waiting: { reason: 'CrashLoopBackOff' } }, lastState: { terminated }, restartCount: 3 },
  };
  return {
    message: health,
    phase: health === 'starting' ? 'Pending' : 'Running',
    conditions: [{ type: 'Ready', status: ready ? 'True' : 'False', lastTransitionTime: ago(0) }],
    containerStatuses: [{ name, image, ready, started: ready, ...states[health] }],
  };
}

function killEvents({ metadata: { name, namespace, uid }, spec }: Pod): object[] {
  const container = spec.containers[0].name;
  const timeout = 'context deadline exceeded (Client.Timeout exceeded while awaiting headers)';
  return [
    {
      reason: 'Unhealthy',
      count: 9,
      message: `Liveness probe failed: Get "http://192.0.2.9:8080/healthz": ${timeout}`,
    },
    { reason: 'Killing', count: 3, message: `Container ${container} failed liveness probe, will be restarted` },
  ].map((event) => ({
    ...event,
    metadata: { generateName: `${name}.` },
    involvedObject: { apiVersion: 'v1', kind: 'Pod', name, namespace, uid, fieldPath: `spec.containers{${container}}` },
    firstTimestamp: ago(60),
    lastTimestamp: ago(1),
  }));
}

async function report(send: Send, pod: Pod, health: Health): Promise<void> {
  const { name, namespace, deletionTimestamp } = pod.metadata;
  if (deletionTimestamp) return void (await lab.kubectl(['delete', 'pod', name, '-n', namespace, '--force']));
  if (pod.status.message === health) return;
  const path = `/api/v1/namespaces/${namespace}`;
  await send('PUT', `${path}/pods/${name}/status`, { ...pod, status: statusOf(pod, health) });
  if (health === 'timing-out') for (const event of killEvents(pod)) await send('POST', `${path}/events`, event);
}

/** The nodes last as long as the file's tests. The result does a kubelet's work once, for the pods of a namespace. */
export function useSimulatedNodes(
  names: string[],
): (namespace: string, healthOf: (pod: Pod) => Health) => Promise<void> {
  let send: Send;
  const nodeOf = (name: string): object => ({
    metadata: { name, labels: ON_SIMULATED_NODES.nodeSelector },
    spec: { taints: [{ key: SIMULATED, effect: 'NoSchedule' }] },
    status: { capacity: { pods: '110' }, conditions: [{ type: 'Ready', status: 'True', lastHeartbeatTime: ago(0) }] },
  });
  beforeAll(async () => {
    send = connectToLab(lab.kubeconfig());
    for (const name of names) await send('POST', '/api/v1/nodes', nodeOf(name));
  });
  afterAll(async () => {
    await lab.kubectl(['delete', 'nodes', ...names]);
    // With no kubelet to end them, they would stay for a minute, in sight of the next tests.
    for (const name of names)
      await lab.kubectl(['delete', 'pods', '--all-namespaces', '--force', '--field-selector', `spec.nodeName=${name}`]);
  });

  return async (namespace, healthOf) => {
    for (const name of names) await send('PUT', `/api/v1/nodes/${name}/status`, nodeOf(name));
    const pods: Pod[] = (await read(lab, namespace, 'pods')).items;
    for (const pod of pods.filter(({ spec }) => spec.nodeName)) await report(send, pod, healthOf(pod));
  };
}

import type { Send, StoredObject } from './lab-api';

export const PODS_PER_WORKLOAD = 10;
export const NAMESPACES = Array.from({ length: 50 }, (_, index) => `team-${index}`);
const NODES = 500;
const LOOPING_ONE_IN = 20;

const LOOP_EVENTS = [
  {
    reason: 'Unhealthy',
    type: 'Warning',
    count: 18,
    message:
      'Liveness probe failed: Get "http://198.18.0.2:8080/healthz": context deadline exceeded (Client.Timeout exceeded while awaiting headers)',
  },
  { reason: 'Killing', type: 'Normal', count: 6, message: 'Container app failed liveness probe, will be restarted' },
];

function ago(seconds: number): string {
  return new Date(Date.now() - seconds * 1000).toISOString().replace(/\.\d+/, '');
}

function imageOf(container: string): string {
  return `lab.invalid/${container}:1`;
}

function containerSpec(name: string, port: number): object {
  return {
    name,
    image: imageOf(name),
    ports: [{ name: `${name}-http`, containerPort: port }],
    env: Array.from({ length: 8 }, (_, index) => ({ name: `SETTING_${index}`, value: `value-of-setting-${index}` })),
    resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '256Mi' } },
    livenessProbe: { httpGet: { path: '/healthz', port }, initialDelaySeconds: 5 },
    readinessProbe: { httpGet: { path: '/ready', port }, periodSeconds: 5 },
  };
}

function containerStatus(name: string, looping: boolean): object {
  const state = { running: { startedAt: ago(looping ? 20 : 7200) } };
  const running = { name, image: imageOf(name), imageID: imageOf(name), started: true, state };
  if (!looping) return { ...running, ready: true, restartCount: 0 };
  const lastState = { terminated: { exitCode: 143, reason: 'Error', startedAt: ago(60), finishedAt: ago(30) } };
  return { ...running, ready: false, restartCount: 6, lastState };
}

function podStatus(looping: boolean): object {
  const conditions = { Initialized: true, PodScheduled: true, ContainersReady: !looping, Ready: !looping };
  return {
    phase: 'Running',
    startTime: ago(7200),
    conditions: Object.entries(conditions).map(([type, holds]) => ({
      type,
      status: holds ? 'True' : 'False',
      lastTransitionTime: ago(7190),
    })),
    containerStatuses: [containerStatus('app', looping), containerStatus('proxy', false)],
  };
}

function ownedBy({ kind, metadata }: StoredObject): object[] {
  return [{ apiVersion: 'apps/v1', kind, name: metadata.name, uid: metadata.uid, controller: true }];
}

async function createLoopEvents(send: Send, pod: StoredObject): Promise<void> {
  const { name, namespace, uid } = pod.metadata;
  for (const event of LOOP_EVENTS) {
    await send('POST', `/api/v1/namespaces/${namespace}/events`, {
      ...event,
      metadata: { generateName: `${name}.` },
      involvedObject: { kind: 'Pod', namespace, name, uid, fieldPath: 'spec.containers{app}' },
      firstTimestamp: ago(600),
      lastTimestamp: ago(31),
    });
  }
}

/** Writes a Deployment and all that the controllers and a kubelet would have made of it. */
export async function createWorkload(send: Send, index: number): Promise<void> {
  const namespace = NAMESPACES[index % NAMESPACES.length];
  const apps = `/apis/apps/v1/namespaces/${namespace}`;
  const pods = `/api/v1/namespaces/${namespace}/pods`;
  const name = `service-${index}`;
  const labels = { app: name };
  const containers = [containerSpec('app', 8080), containerSpec('proxy', 9090)];
  const template = { metadata: { labels }, spec: { containers } };
  const spec = { replicas: PODS_PER_WORKLOAD, selector: { matchLabels: labels }, template };
  const looping = index % LOOPING_ONE_IN === 0;

  const deployment = await send('POST', `${apps}/deployments`, { metadata: { name, labels }, spec });
  const replicaSet = await send('POST', `${apps}/replicasets`, {
    metadata: { name: `${name}-5d4f8`, ownerReferences: ownedBy(deployment) },
    spec,
  });
  for (let replica = 0; replica < PODS_PER_WORKLOAD; replica++) {
    const pod = await send('POST', pods, {
      metadata: { name: `${replicaSet.metadata.name}-${replica}`, labels, ownerReferences: ownedBy(replicaSet) },
      spec: { containers, nodeName: `node-${(index * 7 + replica * 13) % NODES}` },
    });
    await send('PUT', `${pods}/${pod.metadata.name}/status`, { ...pod, status: podStatus(looping) });
    if (looping) await createLoopEvents(send, pod);
  }
}
